// The rows of one colour of a block. The kernel declares `x` first.
#include "level.glsl"

readonly buffer Couplings { vec4 couplings[][COUPLINGS]; };

struct Rows {
    // Of the matrix and `x`. Summing differences keeps it exact where `x` is large and smooth.
    vec4 product;
    vec4 diagonal;
};

// Each cell's neighbour along an axis has the other colour, and this component.
vec4 facing(vec4 others, int axis) {
    return axis == 0 ? others : axis == 1 ? others.yxwz : others.zwxy;
}

void couple(inout Rows rows, ivec3 block, uint half_block, vec4 own, vec4 others, int axis) {
    ivec3 along = ivec3(equal(ivec3(0, 1, 2), ivec3(axis)));
    uint other_colour = 1 - half_block % 2;
    vec4 below = x[2 * block_index(block - along) + other_colour], above = x[2 * block_index(block + along) + other_colour];
    vec4 beyond = mix(facing(below, axis), facing(above, axis), is_high(half_block % 2, axis));
    vec4 inner = couplings[half_block][INNER + axis], outer = couplings[half_block][OUTER + axis];
    rows.product += inner * (own - facing(others, axis)) + outer * (own - beyond);
    rows.diagonal += inner + outer;
}

// `own` stands for that colour's `x`. Where there is no liquid, all is zero.
Rows rows_of(ivec3 block, uint half_block, vec4 own) {
    vec4 ground = couplings[half_block][GROUND];
    Rows rows = Rows(ground * own, ground);
    if (ground != vec4(0)) {
        vec4 others = x[half_block ^ 1];
        couple(rows, block, half_block, own, others, 0);
        couple(rows, block, half_block, own, others, 1);
        couple(rows, block, half_block, own, others, 2);
    }
    return rows;
}
