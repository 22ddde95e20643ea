// One invocation takes a row through a step of damped or Chebyshev-accelerated Jacobi.
#version 450

readonly buffer X { Value x[]; };
readonly buffer Previous { Value previous[]; };
readonly buffer TopEigenvalue { float top_eigenvalue; };
writeonly buffer Next { Value next[]; };
// A weight of zero stands for a vector that is zero, whatever buffer is bound in its place.
layout(push_constant) uniform Constants { float x_weight; float previous_weight; float damping; };
#include "relax.glsl"

void main() {
    Row row = row_or_none(passflow_row_index());
    Value value = damping / top_eigenvalue * correction(row, x_weight != 0 ? row.end : row.first);
    if (x_weight != 0) value += x_weight * x[row.index];
    if (previous_weight != 0) value += previous_weight * previous[row.index];
    if (passflow_row_index() < pass_count()) next[row.index] = value;
}
