// One invocation moves an element of the solution and of the residual along the search direction.
#version 450
#include <passflow/each.glsl>
#include "cg.glsl"

readonly buffer Alignment { float alignment; };
readonly buffer Curvature { float curvature; };
readonly buffer Direction { Value direction[]; };
readonly buffer Product { Value product[]; };
buffer X { Value x[]; };
buffer Residual { Value residual[]; };

void each(uint i) {
    float alpha = ratio(alignment, curvature);
    x[i] += alpha * direction[i];
    residual[i] -= alpha * product[i];
}
