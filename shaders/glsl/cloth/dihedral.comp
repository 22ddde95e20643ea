// One invocation projects a hinge toward its rest angle.
#version 450
#define Parameters float
#include <passflow/constraint.glsl>
#include "hinge.glsl"

// The two ends of the edge, then the two tips.
float constraint(uint, vec3 x[4], float rest_angle, out vec3 gradients[4]) {
    hinge_gradients(x[1] - x[0], x[2] - x[0], x[3] - x[0], gradients);
    return hinge_angle(x[1] - x[0], x[2] - x[0], x[3] - x[0], rest_angle);
}
