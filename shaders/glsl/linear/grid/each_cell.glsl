// The `main` of a kernel over the cells of the finest level's blocks, which may reach past the grid: define `each`.
#include <passflow/each.glsl>
#include "blocks.glsl"

layout(push_constant) uniform Constants { int cells_x; int cells_y; int cells_z; };

ivec3 cells = ivec3(cells_x, cells_y, cells_z);

bool has_cell(ivec3 cell) {
    return all(lessThan(cell, cells));
}

// In a user's vectors, where x runs fastest.
uint cell_index(ivec3 cell) {
    return cell.x + cells.x * (cell.y + cells.y * cell.z);
}

void each(ivec3 cell, uint unknown);

void each(uint index) {
    ivec3 blocks = (cells + 1) / 2, sides = 2 * blocks;
    ivec3 cell = ivec3(index % sides.x, index / sides.x % sides.y, index / (sides.x * sides.y));
    each(cell, unknown_of(cell, blocks));
}
