// One invocation projects the hinges on two sides of a triangle, which have three vertices in common.
#version 450
#define Parameters vec2
#include <passflow/constraint.glsl>
#include "hinge.glsl"

// The corner where the two sides meet, their far ends, and the tip beyond each.
float constraint(uint row, vec3 x[5], vec2 rest_angles, out vec3 gradients[5]) {
    vec3 edge = x[1 + row] - x[0], own_tip = x[2 - row] - x[0], other_tip = x[3 + row] - x[0], of_hinge[4];
    hinge_gradients(edge, own_tip, other_tip, of_hinge);
    gradients = row == 0
        ? vec3[](of_hinge[0], of_hinge[1], of_hinge[2], of_hinge[3], vec3(0))
        : vec3[](of_hinge[0], of_hinge[2], of_hinge[1], vec3(0), of_hinge[3]);
    return hinge_angle(edge, own_tip, other_tip, rest_angles[row]);
}
