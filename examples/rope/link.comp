// One invocation keeps a link of a rope from growing past its length.
#version 450
#define Parameters float
#define CONSTRAINT_ONE_SIDED
#include <passflow/constraint.glsl>

float constraint(uint row, vec3 x[2], float link_length, out vec3 gradients[2]) {
    float now = max(distance(x[0], x[1]), 1e-9);
    gradients[0] = (x[1] - x[0]) / now;
    gradients[1] = -gradients[0];
    return link_length - now;
}
