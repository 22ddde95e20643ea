// One invocation finds the force that other solvers' bodies put on a body, from what that has moved.
#version 450
#include <passflow/each.glsl>
#include "props.glsl"

buffer Carried { Motion carried[]; };

void meet(Spring, vec3, vec3) {}

void each(uint body) {
    Motion force = carried[body];
    add(force, resultant_of(arms[body], displacement[body]), arms[body][0].w / (clock.step * clock.step));
    add(force, meet_props(body), -1);
    carried[body] = force;
}
