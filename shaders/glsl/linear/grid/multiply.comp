// One invocation multiplies a block's rows by a vector.
#version 450
#include "each_block.glsl"

readonly buffer Couplings { vec4 couplings[][COUPLINGS]; };
readonly buffer X { vec4 x[]; };
writeonly buffer Product { vec4 product[]; };
#include "rows.glsl"

vec4 x_at(ivec3 block, uint colour) {
    return x[2 * block_index(block) + colour];
}

void each(ivec3 block) {
    if (!has_block(block)) return;
    product[2 * block_index(block) + RED] = rows_of(block, RED).product;
    product[2 * block_index(block) + BLACK] = rows_of(block, BLACK).product;
}
