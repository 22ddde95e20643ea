// One invocation sums the stresses on a slot's faces. With `STARTS` that is the whole force of viscosity, and it
// finds the matrix's diagonal too. Without, it is the matrix's product with `x`.
#version 450
#include <passflow/each_slot.glsl>
#include "viscous_faces.glsl"

readonly buffer Faces { ViscousFaces faces[]; };
readonly buffer Stresses { mat3x4 stresses[]; };
writeonly buffer Result { vec4 result[]; };
#ifdef STARTS
readonly buffer Weights { mat3x4 weights[]; };
writeonly buffer Diagonal { vec4 diagonal[]; };
#else
readonly buffer X { vec4 x[]; };
#endif

// For each face, the sum over the axes of what lies above it and of `sense` times what lies below.
#define AROUND(array, sense) (sense * vec3(1) * mat3(array[slot]) + transpose(array[grid_slot(cell + AXES[0])])[0] \
    + transpose(array[grid_slot(cell + AXES[1])])[1] + transpose(array[grid_slot(cell + AXES[2])])[2])

void each(ivec3 cell, uint slot) {
    vec4 masses = faces[slot].masses, sum = vec4(0);
#ifdef STARTS
    diagonal[slot] = vec4(1);
    if (masses != vec4(0)) {
        sum = faces[slot].forces + vec4(AROUND(stresses, -1), 0);
        diagonal[slot] = max(masses + faces[slot].springs + vec4(AROUND(weights, 1), 0), 1e-9);
    }
#else
    if (masses != vec4(0)) sum = (masses + faces[slot].springs) * x[slot] - vec4(AROUND(stresses, -1), 0);
#endif
    result[slot] = sum * sign(masses);
}
