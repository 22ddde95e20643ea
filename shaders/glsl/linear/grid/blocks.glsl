// A grid's unknowns lie in blocks of 2³ cells, which are the cells of the next level.
//
// A block is two vec4s: its red cells, whose coordinates have an even sum, and its black ones. A
// cell's component is y + 2z within its block, so a colour is relaxed by whole vectors.
#ifndef BLOCKS_GLSL
#define BLOCKS_GLSL

// The number of a cell's float, on a level with so many `blocks`.
uint unknown_of(ivec3 cell, ivec3 blocks) {
    ivec3 block = cell >> 1, bit = cell & 1;
    return 8 * (block.x + blocks.x * (block.y + blocks.y * block.z)) + 4 * (bit.x ^ bit.y ^ bit.z) + bit.y + 2 * bit.z;
}

// A cell's row of the matrix is seven floats, `COUPLINGS` vec4s for each colour of a block: what
// holds it to zero, then its weights along x, y and z within its block, then those out of it.
const uint COUPLINGS = 7, GROUND = 0, INNER = 1, OUTER = 4;

uint coupling_of(uint unknown, uint which) {
    return 4 * (COUPLINGS * (unknown / 4) + which) + unknown % 4;
}

// Writes a `cell`'s row, from the weights of its `low` faces and of its `high` ones.
#define SET_ROW(couplings, cell, unknown, ground, low, high) { \
    couplings[coupling_of(unknown, GROUND)] = ground; \
    for (int axis = 0; axis < 3; axis++) { \
        bool is_odd = cell[axis] % 2 == 1; \
        couplings[coupling_of(unknown, INNER + axis)] = is_odd ? low[axis] : high[axis]; \
        couplings[coupling_of(unknown, OUTER + axis)] = is_odd ? high[axis] : low[axis]; \
    } \
}

#endif
