// Air ghosts are the points of a periodic Poisson-disk pattern that no sample is near. The pattern is
// cut into cells of one spacing, and each cell of the domain has a bit for each of its points.
#include "kernel.glsl"

const int TILE = 8;

// Each cell of the tile has a run of points, which are relative to its corner.
readonly buffer TileStarts { uint tile_starts[]; };
readonly buffer TilePoints { vec4 tile_points[]; };

// The cells reach this far past the walls, where the images are.
const int RIM = 2;

ivec3 air_cells() {
    return ivec3(ceil(space.extent)) + 2 * RIM;
}

uint air_slot(ivec3 cell) {
    ivec3 cells = air_cells(), at = cell + RIM;
    return at.x + cells.x * (at.y + cells.y * at.z);
}

uvec2 run_of(ivec3 cell) {
    ivec3 at = cell & (TILE - 1);
    uint slot = at.x + TILE * (at.y + TILE * at.z);
    return uvec2(tile_starts[slot], tile_starts[slot + 1]);
}

// Runs the next statement for each of those cells that is within reach of a point.
#define FOR_CELLS(cell, point, reach) \
    for (ivec3 low = max(ivec3(floor(point - reach)), -RIM), high = min(ivec3(floor(point + reach)), air_cells() - RIM - 1), cell = low; \
         cell.z <= high.z; cell = next_sides(cell, low, high))
