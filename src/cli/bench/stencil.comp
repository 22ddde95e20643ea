// One invocation sets a cell to the mean of its six neighbours, on a cube that wraps round.
#version 450
#include <passflow/each.glsl>

readonly buffer X { float x[]; };
writeonly buffer Next { float next[]; };
// A power of two.
layout(constant_id = 0) const uint SIDE = 64;

// The sum of the two neighbours along the axis on which cells lie `stride` apart.
float beside(uint cell, uint stride) {
    uint axis = (SIDE - 1) * stride, others = cell & ~axis;
    return x[others | (cell + stride & axis)] + x[others | (cell - stride & axis)];
}

void each(uint cell) {
    next[cell] = (beside(cell, 1) + beside(cell, SIDE) + beside(cell, SIDE * SIDE)) / 6;
}
