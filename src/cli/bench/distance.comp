// One invocation keeps two particles at their distance.
#version 450
#define Parameters float
#include <passflow/constraint.glsl>

float constraint(uint row, vec3 x[2], float rest_length, out vec3 gradients[2]) {
    float now = max(distance(x[0], x[1]), 1e-9);
    gradients[1] = (x[1] - x[0]) / now;
    gradients[0] = -gradients[1];
    return now - rest_length;
}
