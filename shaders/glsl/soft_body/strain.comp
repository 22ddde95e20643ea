// One invocation projects a tet's strain: five rows that change its shape, and then its volume.
#version 450
#define SHAPE_ROWS 5
#include "strain_rows.glsl"

// An orthonormal basis of the symmetric matrices with no trace.
mat3 distortion(uint row) {
    if (row < 3) return symmetric_matrix(vec3(0), mat3(sqrt(0.5))[row]);
    return diagonal_matrix(row == 3 ? vec3(1, -1, 0) * sqrt(0.5) : vec3(1, 1, -2) / sqrt(6));
}

float shape_row(uint row, mat3 f, out mat3 slope) {
    slope = f * distortion(row);
    return 0.5 * double_dot(f, slope);
}
