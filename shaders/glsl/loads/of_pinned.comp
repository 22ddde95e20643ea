// One invocation gives a pin the weight of one of its vertices, and what the body does to that.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"
#include "../stepping/pinned.glsl"
#include "wrenches.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Masses { float masses[]; };
// As in `reactions.glsl`.
readonly buffer Reactions { uvec2 reactions[][3]; };

void each(uint i) {
    Pinned held = pinned[i];
    vec3 force = masses[held.vertex] * clock.gravity;
    for (int axis = 0; axis < 3; axis++) force[axis] += passflow_from_wide(reactions[held.vertex][axis]);
    add_wrench(held.pin, quaternion_rotate(travels[held.pin].to_rotation, held.arm), force);
}
