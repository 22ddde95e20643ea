// One invocation relaxes one colour of a block, by Gauss-Seidel.
#version 450

buffer X { vec4 x[]; };
readonly buffer Rhs { vec4 rhs[]; };
#include "rows.glsl"

void each(ivec3 block, uint index) {
    uint half_block = 2 * index + colour;
    Rows rows = rows_of(block, half_block, vec4(0));
    x[half_block] = over(rhs[half_block] - rows.product, rows.diagonal);
}
