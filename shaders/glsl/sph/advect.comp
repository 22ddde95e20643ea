// One invocation moves a particle through a substep.
#version 450
#include <passflow/each.glsl>
#include <passflow/float.glsl>
#include "confine.glsl"
#include "inlet.glsl"
#include "../liquid/phases.glsl"
#include "../liquid/slide.glsl"
#include "../loads/wrenches.glsl"

readonly buffer Accelerations { vec4 accelerations[]; };
readonly buffer SolidSpeed { float solid_speed; };
// Empty if no solid is thin.
readonly buffer Sides { vec4 sides[]; };
buffer Positions { vec4 positions[]; };
buffer Velocities { vec4 velocities[]; };
buffer Escaped { uint escaped; };
layout(push_constant) uniform Constants { float density; float drag; float damping; };

// In spacings: a particle that gets this deep into a solid has passed its ghosts.
const float ESCAPE = 0.5;

Nearest obstacle_at(vec3 point, float share) {
    return nearest_solid(point, space.spacing, share, THIN_SOLIDS);
}

void each(uint i) {
    vec3 velocity = (velocities[i].xyz + clock.kick * accelerations[i].xyz) * exp(-damping * clock.kick);
    velocity = leaving_inlets(positions[i].xyz, velocity);
    // No stable step goes a whole spacing, and one that did could pass through a solid.
    float stride = length(velocity) * clock.step / space.spacing;
    velocity = is_finite(stride) ? velocity / max(stride, 1) : vec3(0);
    vec3 start = positions[i].xyz, path = clock.step * velocity, position = start + path;
    float closing = length(path) + solid_speed * clock.step;
    if (sides.length() > 0 && sides[i].xyz != vec3(0) && sides[i].w < closing) {
        Sliding by = Sliding(space.spacing, CLEARANCE * space.spacing, closing, true);
        position = slide(by, Nearest(sides[i].w, sides[i].xyz, vec3(0), 0), start, path, velocity);
    }
    float depth = confine(position, velocity, clock.end, drag * clock.step / space.spacing);
    if (ends_frame(clock)) LOAD_COLLIDER(stopper, position, stopped * (density * phase_of(i).x * positions[i].w / clock.kick));
    if (depth > ESCAPE || !is_finite(stride)) atomicAdd(escaped, 1);
    positions[i].xyz = position, velocities[i].xyz = velocity;
}
