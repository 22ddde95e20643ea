// One invocation finds the forces on a body's corners, and how it resists a motion.
#version 450
#include "../../ops/flags.glsl"
#include <passflow/each.glsl>
#include "props.glsl"
#ifdef JOINTS
#include "joints.glsl"
#endif

readonly buffer Loads { mat4 loads[]; };
writeonly buffer Forces { mat4 forces[]; };
writeonly buffer Resistances { Resistance resistances[]; };
buffer Overlap { uvec4 overlap; };

Resistance resistance = Resistance(mat3(0), mat3(0), mat3(0));

void meet(Spring spring, vec3 normal, vec3 arm) {
    if (spring.depth <= 0) return;
    add_spring(resistance, respond(spring, normal, spring.stretch).spring, arm);
    RAISE(overlap.y);
}

void each(uint body) {
    Motion held = meet_props(body);
#ifdef JOINTS
    add(held, joint_forces_on(body), 1);
#endif
    mat4 own = spread_over(arms[body], held);
    for (int i = 0; i < 4; i++) {
        vec4 load = loads[body][i];
        own[i].xyz += load.xyz - load.w * displacement[body][i].xyz;
        add_spring(resistance, mat3(load.w), arms[body][i].xyz);
    }
    forces[body] = own, resistances[body] = resistance;
}
