// One workgroup smooths a tile of blocks by red-black Gauss-Seidel, with the other tiles held.
//
// It starts from zero. With `PROLONG` it starts from `x` plus the next level's correction, and takes the
// colours the other way round, which keeps the cycle symmetric.
#version 450
#define MORE_CONSTANTS uint first_tile;
#include "level.glsl"

const int TILE = 4;
layout(local_size_x = TILE, local_size_y = TILE, local_size_z = TILE) in;
const uint SWEEPS = 2;

readonly buffer Couplings { vec4 couplings[][COUPLINGS]; };
readonly buffer Rhs { vec4 rhs[]; };
writeonly buffer Next { vec4 next[]; };
// Two levels down, where each tile is one block. That level starts at `first_tile`.
readonly buffer Tiles { vec4 tiles[][COUPLINGS]; };

#ifdef PROLONG
readonly buffer X { vec4 x[]; };
readonly buffer Coarse { float coarse[]; };
#include "rows.glsl"

const uint FIRST = BLACK;

vec4 x_at(ivec3 block, uint colour) {
    return x[2 * block_index(block) + colour] + coarse[coarse_unknown(clamp(block, ivec3(0), blocks - 1))];
}
#else
const uint FIRST = RED;
#endif

// One colour of a block, with its equations divided by their diagonal.
struct Cells {
    mat3x4 inner;
    // Zero where it leaves the tile.
    mat3x4 outer;
    vec4 residual;
    vec4 change;
    // A cell that is left out must stay zero.
    bvec4 is_unknown;
    bool has_unknowns;
};

shared vec4 changes[2][TILE * TILE * TILE];

ivec3 block = ivec3(gl_GlobalInvocationID), place = ivec3(gl_LocalInvocationID);
int lane = place.x + TILE * (place.y + TILE * place.z);

Cells load(uint colour) {
    uint half_block = 2 * block_index(block) + colour;
    vec4 diagonal = couplings[half_block][GROUND];
    Cells cells = Cells(mat3x4(0), mat3x4(0), vec4(0), vec4(0), notEqual(diagonal, vec4(0)), has_block(block) && diagonal != vec4(0));
    if (!cells.has_unknowns) return cells;
    for (int axis = 0; axis < 3; axis++) {
        vec4 inner = couplings[half_block][INNER + axis], outer = couplings[half_block][OUTER + axis];
        cells.inner[axis] = inner;
        cells.outer[axis] = outer * mix(vec4(place[axis] > 0), vec4(place[axis] < TILE - 1), is_high(colour, axis));
        diagonal += inner + outer;
    }
    vec4 inverse = over(vec4(1), diagonal);
    for (int axis = 0; axis < 3; axis++) cells.inner[axis] *= inverse, cells.outer[axis] *= inverse;
    cells.residual = rhs[half_block];
#ifdef PROLONG
    cells.residual -= rows_of(block, colour).product;
#endif
    cells.residual *= inverse;
    return cells;
}

vec4 pull_along(Cells cells, uint colour, vec4 others, int axis) {
    int stride = axis == 0 ? 1 : axis == 1 ? TILE : TILE * TILE;
    vec4 below = changes[1 - colour][max(lane - stride, 0)];
    vec4 above = changes[1 - colour][min(lane + stride, TILE * TILE * TILE - 1)];
    vec4 beyond = mix(facing(below, axis), facing(above, axis), is_high(colour, axis));
    return cells.inner[axis] * facing(others, axis) + cells.outer[axis] * beyond;
}

void relax(inout Cells cells, uint colour, vec4 others) {
    barrier();
    if (!cells.has_unknowns) return;
    changes[colour][lane] = cells.change = cells.residual + pull_along(cells, colour, others, 0)
        + pull_along(cells, colour, others, 1) + pull_along(cells, colour, others, 2);
}

void store(Cells cells, uint colour) {
#ifdef PROLONG
    if (cells.has_unknowns) cells.change += x_at(block, colour) * vec4(cells.is_unknown);
#endif
    if (has_block(block)) next[2 * block_index(block) + colour] = cells.change;
}

bool is_empty() {
    uvec3 tile = gl_WorkGroupID, count = gl_NumWorkGroups;
    uint red = 2 * (first_tile + tile.x + count.x * (tile.y + count.y * tile.z));
    return tiles[red][GROUND] + tiles[red + 1][GROUND] == vec4(0);
}

void main() {
    if (is_empty()) {
        if (has_block(block)) next[2 * block_index(block)] = next[2 * block_index(block) + 1] = vec4(0);
        return;
    }
    Cells first = load(FIRST), second = load(1 - FIRST);
    changes[FIRST][lane] = first.change = first.residual;
    changes[1 - FIRST][lane] = vec4(0);
    relax(second, 1 - FIRST, first.change);
    for (uint sweep = 1; sweep < SWEEPS; sweep++) {
        relax(first, FIRST, second.change);
        relax(second, 1 - FIRST, first.change);
    }
    store(first, FIRST);
    store(second, 1 - FIRST);
}
