// The force on each collider or pin in N, and then the torque in N·m.
#include "../ops/wide_sum.glsl"

buffer Wrenches { uvec2 wrenches[][6]; };

void add_wrench(uint index, mat2x3 wrench) {
    for (int at = 0; at < 6; at++) PASSFLOW_ADD_WIDE(wrenches[index][at], wrench[at / 3][at % 3])
}

void add_wrench(uint index, vec3 arm, vec3 force) {
    if (force != vec3(0)) add_wrench(index, mat2x3(force, cross(arm, force)));
}

// The kernel declares the colliders' `travels`.
#define LOAD_COLLIDER(index, point, force) add_wrench(index, point - travels[index].to_position.xyz, force)
