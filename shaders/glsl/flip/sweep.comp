// One invocation sweeps a tile in one of the eight orders, after Zhao (2005). The orders run side
// by side, and each cell keeps the least that any of them finds.
#version 450
#include <passflow/mac_grid.glsl>
#include "tiles.glsl"

layout(local_size_x = 64) in;

readonly buffer Before { float before[]; };
readonly buffer Awake { uint awake[]; };
// The bits of positive floats, which order as the floats do.
buffer After { uint after[]; };
layout(push_constant) uniform Constants { float band; };

ivec3 first, direction;

float value_at(ivec3 steps) {
    ivec3 cell = first + direction * steps;
    float value = before[grid_slot(cell)];
    return grid_has(cell) ? value : band;
}

vec4 upwind_row(int y, int z) {
    return abs(vec4(value_at(ivec3(0, y, z)), value_at(ivec3(1, y, z)), value_at(ivec3(2, y, z)), value_at(ivec3(3, y, z))));
}

// Solves |∇d| = 1, given the upwind neighbour along each axis.
float eikonal(float x, float y, float z) {
    float a = min(x, min(y, z)), c = max(x, max(y, z)) - a, b = max(min(x, y), min(max(x, y), z)) - a;
    float from_two = (b + sqrt(max(2 - b * b, 0))) / 2;
    float from_three = (b + c + sqrt(max(3 - 2 * (b * b + c * c - b * c), 0))) / 3;
    return a + (b >= 1 ? 1 : from_two <= c ? from_two : from_three);
}

float update(ivec3 steps, float x, float y, float z) {
    ivec3 cell = first + direction * steps;
    float old = value_at(steps), found = eikonal(x, y, z);
    if (found >= old || !grid_has(cell)) return abs(old);
    atomicMin(after[grid_slot(cell)], floatBitsToUint(found));
    return found;
}

void main() {
    ivec3 id = ivec3(gl_GlobalInvocationID), tile = ivec3(id.x / 8, id.yz);
    ivec3 is_reversed = (id.xxx >> ivec3(0, 1, 2)) & 1;
    first = TILE * tile + (TILE - 1) * is_reversed, direction = 1 - 2 * is_reversed;
    uint wakes = awake[tile_index(tile)];
    for (int axis = 0; axis < 3; axis++) wakes |= awake[tile_index(tile - direction * AXES[axis])];
    if (wakes == 0 || tile.x >= tile_counts().x) return;

    // The last four rows, of which the oldest lies behind the next along z.
    mat4 rows = mat4(upwind_row(0, -1), upwind_row(1, -1), upwind_row(2, -1), upwind_row(3, -1));
    for (int z = 0; z < TILE; z++) {
        vec4 row = upwind_row(-1, z);
        for (int y = 0; y < TILE; y++) {
            row.x = update(ivec3(0, y, z), abs(value_at(ivec3(-1, y, z))), row.x, rows[0].x);
            row.y = update(ivec3(1, y, z), row.x, row.y, rows[0].y);
            row.z = update(ivec3(2, y, z), row.y, row.z, rows[0].z);
            row.w = update(ivec3(3, y, z), row.z, row.w, rows[0].w);
            rows = mat4(rows[1], rows[2], rows[3], row);
        }
    }
}
