// One invocation takes a pair of mirrored entries through a step of symmetric Gauss-Jordan
// elimination. After a step for every pivot, each block holds minus its inverse.
#version 450
#include <passflow/each.glsl>
#include "block.glsl"

readonly buffer Before { float before[]; };
writeonly buffer After { float after[]; };
layout(push_constant) uniform Constants { uint row_count; uint size; uint pivot; float scale; };

void each(uint i) {
    uint column = i / row_count, row = i % row_count % size;
    uint first_row = i % row_count - row;
    if (column > row) return;
#define AT(row, column) ((column) * row_count + first_row + (row))

    Block inverse_pivot = pseudo_inverse(LOAD_BLOCK(before, AT(pivot, pivot)));
    Block left = row == pivot ? Block(-1) : LOAD_BLOCK(before, AT(row, pivot));
    Block right = column == pivot ? Block(-1) : LOAD_BLOCK(before, AT(pivot, column));
    Block own = row == pivot || column == pivot ? Block(0) : LOAD_BLOCK(before, i);
    Block entry = (own - left * inverse_pivot * right) * scale;

    if (row == column) entry = inflated(entry, 0);
    STORE_BLOCK(after, i, entry);
    STORE_BLOCK(after, AT(column, row), transposed(entry));
}
