// The constraint of a tet. Each of its points has `SHAPE_ROWS` rows, and then one for its volume. The centre of a
// quadratic tet has only that last one.

// The gradients of the linear shape functions of corners 1, 2 and 3.
#define Parameters mat3x4
#include <passflow/constraint.glsl>
#include <passflow/matrix3.glsl>
#include "element.glsl"

// A row's value at the deformation gradient `f`, and its derivative by that.
float shape_row(uint row, mat3 f, out mat3 slope);

float constraint(uint row, vec3 x[NODES], mat3x4 shapes, out vec3 gradients[NODES]) {
    vec4 point = barycentric(row / (SHAPE_ROWS + 1));
    uint own = row % (SHAPE_ROWS + 1);
    mat3 f = tangents(x, point) * transpose(mat3(shapes)), slope = cofactor(f);
    float value = determinant(f) - 1;
    if (own < SHAPE_ROWS && row < CONSTRAINT_ROWS - 1) value = shape_row(own, f, slope);
    gradients = spread(slope * mat3(shapes), point);
    return value;
}
