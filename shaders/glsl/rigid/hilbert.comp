// One invocation finds the place of a part's body along a Hilbert curve, of which any stretch is compact.
#version 450
#include <passflow/each.glsl>
#include <passflow/grid.glsl>

readonly buffer Parts { uvec2 parts[]; };
readonly buffer Positions { vec4 positions[]; };
writeonly buffer Keys { uint keys[]; };
writeonly buffer Indices { uint indices[]; };
layout(push_constant) uniform Constants { float cells_per_metre; };

// As in `broad_phase.rs`. The curve fills a cube of cells, which repeats through space.
const uint BITS = 10, SIDE = 1 << BITS;

// By Skilling's (2004) transform: each level turns and mirrors those below it.
uint place_of(uvec3 cell) {
    for (uint bit = SIDE / 2; bit > 1; bit /= 2) {
        for (uint axis = 0; axis < 3; axis++) {
            bool mirrors = (cell[axis] & bit) != 0;
            uint exchanged = mirrors ? 0 : (cell.x ^ cell[axis]) & (bit - 1);
            cell.x ^= mirrors ? bit - 1 : exchanged;
            cell[axis] ^= exchanged;
        }
    }
    uint code = 0;
    for (uint level = 0; level < BITS; level++) {
        uvec3 bits = (cell >> level) & 1;
        code |= (4 * bits.x + 2 * bits.y + bits.z) << (3 * level);
    }
    // That is the place's Gray code.
    for (uint shift = 1; shift < 32; shift *= 2) code ^= code >> shift;
    return code;
}

void each(uint i) {
    keys[i] = place_of((uvec3(grid_cell(positions[parts[i].x].xyz, cells_per_metre)) + SIDE / 2) % SIDE);
    indices[i] = i;
}
