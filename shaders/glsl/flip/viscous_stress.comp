// One invocation finds the stresses that a field of velocities gives a slot.
#version 450
#include <passflow/each_slot.glsl>

// These are as in `viscous_weights.comp`.
readonly buffer Weights { mat3x4 weights[]; };
readonly buffer X { vec4 x[]; };
writeonly buffer Stresses { mat3x4 stresses[]; };

void each(ivec3 cell, uint slot) {
    mat3 weight = mat3(weights[slot]), stress = mat3(0);
    if (weight != mat3(0)) {
        vec3 own = x[slot].xyz;
        mat3 rise = mat3(own - x[grid_slot(cell - AXES[0])].xyz, own - x[grid_slot(cell - AXES[1])].xyz, own - x[grid_slot(cell - AXES[2])].xyz);
        mat3 half_stress = matrixCompMult(weight, transpose(rise));
        stress = matrixCompMult(mat3(sign(weight[0]), sign(weight[1]), sign(weight[2])), half_stress + transpose(half_stress));
    }
    stresses[slot] = mat3x4(stress[0], 0, stress[1], 0, stress[2], 0);
}
