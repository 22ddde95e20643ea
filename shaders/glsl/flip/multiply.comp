// One invocation multiplies a block's rows by a vector.
#version 450

readonly buffer X { vec4 x[]; };
writeonly buffer Product { vec4 product[]; };
#include "rows.glsl"

void each(ivec3 block, uint index) {
    for (uint half_block = 2 * index; half_block < 2 * index + 2; half_block++) {
        product[half_block] = rows_of(block, half_block, x[half_block]).product;
    }
}
