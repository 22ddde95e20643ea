// One invocation flags the matrix as changed if the step's length has.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"

readonly buffer ClockBlock { Clock clock; };
buffer MatrixStep { float matrix_step; };
writeonly buffer Changed { uint changed; };

void each(uint) {
    changed = uint(matrix_step != clock.step);
    matrix_step = clock.step;
}
