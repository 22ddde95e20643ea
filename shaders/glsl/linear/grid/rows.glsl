// The rows of one colour of a block. The kernel declares `couplings` first, and defines `x_at`.
#include "level.glsl"

vec4 x_at(ivec3 block, uint colour);

struct Rows {
    // Of the matrix and x. Summing differences keeps it exact where x is large and smooth.
    vec4 product;
    vec4 diagonal;
};

void couple(inout Rows rows, ivec3 block, uint colour, vec4 own, vec4 others, int axis) {
    ivec3 along = ivec3(equal(ivec3(0, 1, 2), ivec3(axis)));
    vec4 below = x_at(block - along, 1 - colour), above = x_at(block + along, 1 - colour);
    vec4 beyond = mix(facing(below, axis), facing(above, axis), is_high(colour, axis));
    uint half_block = 2 * block_index(block) + colour;
    vec4 inner = couplings[half_block][INNER + axis], outer = couplings[half_block][OUTER + axis];
    rows.product += inner * (own - facing(others, axis)) + outer * (own - beyond);
    rows.diagonal += inner + outer;
}

// Where cells are left out, all is zero.
Rows rows_of(ivec3 block, uint colour) {
    vec4 ground = couplings[2 * block_index(block) + colour][GROUND];
    Rows rows = Rows(vec4(0), ground);
    if (ground != vec4(0)) {
        vec4 own = x_at(block, colour), others = x_at(block, 1 - colour);
        rows.product = ground * own;
        couple(rows, block, colour, own, others, 0);
        couple(rows, block, colour, own, others, 1);
        couple(rows, block, colour, own, others, 2);
    }
    return rows;
}
