// One workgroup factorises the block of a patch, by symmetric Gaussian elimination. Each invocation keeps
// a tile of the lower triangle in registers, so only the pivot's row and column are shared.
#version 450
#include <passflow/index.glsl>
#include "../ops/unroll.glsl"
#include "rows.glsl"
#ifdef LAZY
#define FACTOR_ACCESS
#else
#define FACTOR_ACCESS writeonly
#endif
#include "factors.glsl"

#ifdef PASSFLOW_WIDE
const uint TILE = PATCH_ROWS > 32 ? 3 : 2;
#else
const uint TILE = 4;
#endif
const uint TILES = PATCH_ROWS / TILE;
layout(local_size_x = TILES * (TILES + 1) / 2) in;
#define FOR_TILE(index) [[unroll]] for (uint index = 0; index < TILE; index++)

readonly buffer Columns { uint columns[]; };
readonly buffer Entries { float entries[]; };

// Pivots use the two in turn, which saves a barrier.
shared Block pivot_columns[2][PATCH_ROWS];

// It is rotated by one row and one column after each pivot, so that the next is always its first.
Block tile[TILE][TILE];
// The tile's first row and column within the patch.
uint top, left;

const uint NO_INDEX = ~0u;

// A row with no other entries is held fixed, so it takes no part in other rows.
uint column_index(uint place) {
    bool is_linked = place < rows.length() && rows[place].end - rows[place].first > NODE_ROWS * SLICE;
    return is_linked ? rows[place].index : NO_INDEX;
}

// Moves the tile's rows up. A loop that does so needs no variable index, which would cost the registers.
void shift_rows() {
    FOR_TILE(a) if (a > 0) tile[a - 1] = tile[a];
}

void load_tile(uint first) {
    uint wanted[TILE], slots[TILE];
    FOR_TILE(b) wanted[b] = column_index(first + left + b);
    FOR_TILE(a) FOR_TILE(b) tile[a][b] = Block(0);
    [[dont_unroll]] for (uint a = 0; a < TILE; a++) {
        Row row = Row(0, 0, 0);
        if (first + top + a < rows.length()) row = rows[first + top + a];
        FOR_TILE(b) slots[b] = NO_INDEX;
        UNROLLED(slot, row.first, row.end, SLICE, {
            uint index = columns[slot];
            FOR_TILE(b) slots[b] = index == wanted[b] ? slot : slots[b];
        })
        shift_rows();
        FOR_TILE(b) {
            // Its own node's entries come first.
            uint axis = left + b - (top + a) / NODE_ROWS * NODE_ROWS;
            uint slot = axis < NODE_ROWS ? row.first + axis * SLICE : slots[b];
            Block entry = slot < row.end ? LOAD_BLOCK(entries, slot) : Block(0);
            tile[TILE - 1][b] = top + a == left + b ? inflated(entry, INVERSE_INFLATION) : entry;
        }
    }
}

void store_tile(uint first) {
    [[dont_unroll]] for (uint a = 0; a < TILE; a++) {
        uint row = top + a;
        Block diagonal = tile[0][0];
        FOR_TILE(b) {
            if (left + b < row) STORE_FACTOR(factor_index(row, left + b), tile[0][b]);
            diagonal = a == b ? tile[0][b] : diagonal;
        }
        if (top == left) STORE_BLOCK(pivots, first + row, diagonal);
        shift_rows();
    }
}

// Left of the pivot, the tiles hold N. Right of it they hold the Schur complement.
void eliminate(uint pivot, uint count) {
    uint corner = pivot / TILE * TILE, side = pivot % 2, ahead = TILE - pivot % TILE;
    bool has_row = top == corner, has_column = left == corner;
    if (has_row || has_column) {
        FOR_TILE(a) {
            bool is_below = has_column && (!has_row || a < ahead);
            pivot_columns[side][top + left - corner + a] = is_below ? tile[a][0] : transposed(tile[0][a]);
        }
    }
    barrier();
    if (top < corner || top >= count) return;
    Block inverse = pseudo_inverse(pivot_columns[side][corner]), scaled[TILE], next[TILE][TILE];
    FOR_TILE(b) {
        Block above = transposed(pivot_columns[side][left + b]);
        scaled[b] = b == 0 && has_column ? inverse : inverse * above;
    }
    FOR_TILE(a) {
        Block beside = pivot_columns[side][top + a], own = has_row && (a == 0 || a >= ahead) ? Block(0) : beside;
        FOR_TILE(b) {
            Block kept = b > 0 || !has_column ? tile[a][b] : a == 0 && has_row ? inverse : Block(0);
            next[(a + TILE - 1) % TILE][(b + TILE - 1) % TILE] = kept - own * scaled[b];
        }
    }
    tile = next;
}

#ifdef LAZY
// The matrix's diagonal blocks when the patch was last factorised.
buffer Diagonals { float diagonals[]; };

// How far one may drift from that, as a share of its pivot.
const float MOST_DRIFT = 0.05;

shared bool is_stale;

float norm(float block) {
    return abs(block);
}

float norm(mat3 block) {
    return length(vec3(length(block[0]), length(block[1]), length(block[2])));
}

Block diagonal_at(uint place) {
    return LOAD_BLOCK(entries, rows[place].first + place % NODE_ROWS * SLICE);
}

// An element that changes moves its nodes' diagonal blocks. A nearly singular patch has small pivots, and
// so bears little change.
bool needs_factorising(uint first, uint count) {
    uint own = first + gl_LocalInvocationID.x;
    if (own == first) is_stale = false;
    barrier();
    for (uint place = own; place < first + count; place += gl_WorkGroupSize.x) {
        Block kept = LOAD_BLOCK(diagonals, place), drift = LOAD_BLOCK(pivots, place) * (diagonal_at(place) - kept);
        if (!(norm(drift) <= MOST_DRIFT) || norm(kept) == 0) is_stale = true;
    }
    barrier();
    if (!is_stale) return false;
    for (uint place = own; place < first + count; place += gl_WorkGroupSize.x) {
        STORE_BLOCK(diagonals, place, diagonal_at(place));
    }
    return true;
}
#endif

void main() {
    if (pass_group_is_surplus()) return;
    // The bottom rows work longest, so they fill the first subgroups.
    uint lane = gl_WorkGroupSize.x - 1 - gl_LocalInvocationID.x, tile_row = uint((sqrt(8 * lane + 3.0) - 1) / 2);
    top = TILE * tile_row, left = TILE * (lane - tile_row * (tile_row + 1) / 2);
    uint first = pass_group() * PATCH_ROWS, count = min(rows.length() - first, PATCH_ROWS);
#ifdef LAZY
    if (!needs_factorising(first, count)) return;
#endif
    load_tile(first);
    for (uint pivot = 0; pivot < (count + TILE - 1) / TILE * TILE; pivot++) eliminate(pivot, count);
    store_tile(first);
}
