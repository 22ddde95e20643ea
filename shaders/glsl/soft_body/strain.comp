// One invocation projects a tet's strain: five rows that change its shape, and then its volume.
#version 450
// The gradients of the shape functions of corners 1, 2 and 3.
#define Parameters mat3x4
#include <passflow/constraint.glsl>
#include <passflow/matrix3.glsl>

// An orthonormal basis of the symmetric matrices with no trace.
mat3 distortion(uint row) {
    if (row < 3) return symmetric_matrix(vec3(0), mat3(sqrt(0.5))[row]);
    return diagonal_matrix(row == 3 ? vec3(1, -1, 0) * sqrt(0.5) : vec3(1, 1, -2) / sqrt(6));
}

float constraint(uint row, vec3 x[4], mat3x4 shapes, out vec3 gradients[4]) {
    mat3 f = mat3(x[1] - x[0], x[2] - x[0], x[3] - x[0]) * transpose(mat3(shapes));
    mat3 slope = row < 5 ? f * distortion(row) : cofactor(f);
    mat3 others = slope * mat3(shapes);
    gradients = vec3[](-(others[0] + others[1] + others[2]), others[0], others[1], others[2]);
    return row < 5 ? 0.5 * double_dot(f, slope) : determinant(f) - 1;
}
