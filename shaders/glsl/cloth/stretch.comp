// One invocation projects a triangle's stretch along its weft and its warp, and then its shear.
#version 450
// The gradients of the shape functions of corners 1 and 2.
#define Parameters vec4
#include <passflow/constraint.glsl>

float constraint(uint row, vec3 x[3], vec4 shapes, out vec3 gradients[3]) {
    mat2x3 f = mat2x3(x[1] - x[0], x[2] - x[0]) * mat2(shapes.xz, shapes.yw);
    // The value's derivative by the two columns of f.
    mat2x3 slope = mat2x3(f[1], f[0]);
    float value = dot(f[0], f[1]);
    if (row < 2) {
        float stretch = length(f[row]);
        slope = mat2x3(0);
        slope[row] = f[row] / max(stretch, 1e-6);
        value = stretch - 1;
    }
    gradients[1] = slope * shapes.xy;
    gradients[2] = slope * shapes.zw;
    gradients[0] = -(gradients[1] + gradients[2]);
    return value;
}
