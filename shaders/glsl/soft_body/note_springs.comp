// One invocation flags the matrix as changed if an entry of the contacts' springs has.
#version 450
#include <passflow/each.glsl>

readonly buffer Springs { float springs[]; };
buffer MatrixSprings { float matrix_springs[]; };
buffer Changed { uint changed; };

void each(uint i) {
    if (matrix_springs[i] != springs[i]) matrix_springs[i] = springs[i], atomicOr(changed, 1);
}
