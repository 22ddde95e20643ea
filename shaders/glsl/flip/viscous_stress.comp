// One invocation finds the stresses that a field of velocities gives a slot.
#version 450
#include <passflow/each_slot.glsl>
#include "faces.glsl"

readonly buffer Weights { vec4 weights[]; };
readonly buffer X { vec4 x[]; };
writeonly buffer Stretches { vec4 stretches[]; };
writeonly buffer Shears { vec4 shears[]; };

// The walls stand still.
vec3 rise_along(ivec3 cell, vec3 own, int axis) {
    return cell[axis] > 0 ? own - x[grid_slot(cell - AXES[axis])].xyz : own;
}

void each(ivec3 cell, uint slot) {
    vec4 weight = weights[slot];
    vec3 stretch = vec3(0), shear = vec3(0);
    if (weight != vec4(0)) {
        vec3 own = x[slot].xyz;
        mat3 rise = mat3(rise_along(cell, own, 0), rise_along(cell, own, 1), rise_along(cell, own, 2));
        stretch = weight.w * (ACROSS(x, cell, 1) - own);
        shear = weight.xyz * vec3(rise[1].z + rise[2].y, rise[2].x + rise[0].z, rise[0].y + rise[1].x);
    }
    stretches[slot] = vec4(stretch, 0), shears[slot] = vec4(shear, 0);
}
