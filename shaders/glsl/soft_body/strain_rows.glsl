// The constraint of a tet. Each of its points has `SHAPE_ROWS` rows, and then one for its volume. The centre of a
// quadratic tet has only that last one.

// The gradients of the linear shape functions of corners 1, 2 and 3, and then any Gauss points.
#ifdef QUADRATIC
#define Parameters vec4[7]
#else
#define Parameters vec4[3]
#endif
#include <passflow/constraint.glsl>
#include <passflow/matrix3.glsl>
#include "element.glsl"

// A row's value at the deformation gradient `f`, and its derivative by that.
float shape_row(uint row, mat3 f, out mat3 slope);

float constraint(uint row, vec3 x[NODES], Parameters tet, out vec3 gradients[NODES]) {
    mat3 shapes = mat3(tet[0].xyz, tet[1].xyz, tet[2].xyz);
    vec4 point = vec4(0.25);
#ifdef QUADRATIC
    if (row / (SHAPE_ROWS + 1) != CENTRE) point = tet[3 + row / (SHAPE_ROWS + 1)];
#endif
    uint own = row % (SHAPE_ROWS + 1);
    mat3 f = tangents(x, point) * transpose(shapes), slope = cofactor(f);
    float value = determinant(f) - 1;
    if (own < SHAPE_ROWS && row < CONSTRAINT_ROWS - 1) value = shape_row(own, f, slope);
    gradients = spread(slope * shapes, point);
    return value;
}
