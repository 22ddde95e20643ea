// One invocation sums a block's residual. Black was relaxed last, so only red has any.
#version 450

readonly buffer X { vec4 x[]; };
readonly buffer Rhs { vec4 rhs[]; };
writeonly buffer Coarse { float coarse[]; };
#include "rows.glsl"

void each(ivec3 block, uint index) {
    Rows rows = rows_of(block, 2 * index, x[2 * index]);
    coarse[coarse_unknown(block)] = dot(rhs[2 * index] - rows.product, sign(rows.diagonal));
}
