// One invocation sums a block's residual.
#version 450
#include "each_block.glsl"

readonly buffer Couplings { vec4 couplings[][COUPLINGS]; };
readonly buffer X { vec4 x[]; };
readonly buffer Rhs { vec4 rhs[]; };
writeonly buffer Coarse { float coarse[]; };
#include "rows.glsl"

vec4 x_at(ivec3 block, uint colour) {
    return x[2 * block_index(block) + colour];
}

float residual_of(ivec3 block, uint colour) {
    Rows rows = rows_of(block, colour);
    return dot(rhs[2 * block_index(block) + colour] - rows.product, sign(rows.diagonal));
}

void each(ivec3 block) {
    coarse[coarse_unknown(block)] = has_block(block) ? residual_of(block, RED) + residual_of(block, BLACK) : 0;
}
