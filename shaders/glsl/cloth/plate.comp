// One invocation projects the three components of a triangle's curvature, and then its stretch.
#version 450
struct Plate {
    vec4 shapes;
    // For each row of bending, the weights of the three hinges' angles, and in `w` one hinge's rest angle.
    vec4 rows[3];
};
#define Parameters Plate
#include <passflow/constraint.glsl>
#include "hinge.glsl"
#include "stretch.glsl"

// The hinges are linearised once, at the first row.
vec3 linearised_at[6], angles;
mat3 angle_gradients[6];

void linearise(vec3 x[6], Plate plate) {
    linearised_at = x;
    [[unroll]] for (uint i = 0; i < 6; i++) angle_gradients[i] = mat3(0);
    [[unroll]] for (uint side = 0; side < 3; side++) {
        uvec4 vertices = uvec4((side + 1) % 3, (side + 2) % 3, side, 3 + side);
        vec3 start = x[vertices.x], edge = x[vertices.y] - start, own_tip = x[side] - start, other_tip = x[3 + side] - start, gradients[4];
        hinge_gradients(edge, own_tip, other_tip, gradients);
        angles[side] = hinge_angle(edge, own_tip, other_tip, plate.rows[side].w);
        [[unroll]] for (uint i = 0; i < 4; i++) angle_gradients[vertices[i]][side] = gradients[i];
    }
    // Two tips are one vertex where only three triangles meet at a corner.
    [[unroll]] for (uint tip = 5; tip > 3; tip--) {
        [[unroll]] for (uint first = 3; first < tip; first++) {
            if (x[tip] == x[first]) angle_gradients[first] += angle_gradients[tip], angle_gradients[tip] = mat3(0);
        }
    }
}

// The triangle's corners, then the tip that lies across the side opposite each.
float constraint(uint row, vec3 x[6], Plate plate, out vec3 gradients[6]) {
    if (row >= 3) {
        mat2x3 slopes;
        float value = stretch(row - 3, mat2x3(x[1] - x[0], x[2] - x[0]), plate.shapes, slopes);
        gradients = vec3[](-(slopes[0] + slopes[1]), slopes[0], slopes[1], vec3(0), vec3(0), vec3(0));
        return value;
    }
    if (row == 0) linearise(x, plate);
    vec3 weights = plate.rows[row].xyz;
    float value = dot(weights, angles);
    [[unroll]] for (uint i = 0; i < 6; i++) {
        gradients[i] = angle_gradients[i] * weights;
        value += dot(gradients[i], x[i] - linearised_at[i]);
    }
    return value;
}
