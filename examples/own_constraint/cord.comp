// One invocation keeps a cord, which runs freely through a ring, from growing past its length.
#version 450
#define Parameters float
#define CONSTRAINT_ONE_SIDED
#include <passflow/constraint.glsl>

// The particles are one end, the ring, and the other end.
float constraint(uint row, vec3 x[3], float cord_length, out vec3 gradients[3]) {
    gradients[0] = normalize(x[1] - x[0]);
    gradients[2] = normalize(x[1] - x[2]);
    gradients[1] = -(gradients[0] + gradients[2]);
    return cord_length - distance(x[0], x[1]) - distance(x[1], x[2]);
}
