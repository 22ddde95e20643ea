// The field's samples: 3³ for each cell of a coarse grid, which holds how crowded the particles are.
#include <passflow/fixed_point.glsl>
#include <passflow/mac_grid.glsl>

const int VOXELS_PER_CELL = 3;
// The field is about 1 in the liquid, and this at its surface.
const float LEVEL = 0.5;
const float FIELD_RANGE = 4096;

// The low walls are here, in voxels, and the high ones are a cell short of the grid's extent.
const float LOW_WALL = 2.5;

vec3 high_walls() {
    return VOXELS_PER_CELL * (grid.extent - 1);
}

vec3 cells_to_walls(vec3 place) {
    return min(place - LOW_WALL / VOXELS_PER_CELL, high_walls() / VOXELS_PER_CELL - place);
}

// The first and the last voxel within the walls.
const int FIRST_VOXEL = 3;

ivec3 last_voxel() {
    return ivec3(high_walls() - 0.1);
}

ivec3 voxel_counts() {
    return VOXELS_PER_CELL * grid.cells;
}

uint voxel_index(ivec3 voxel) {
    ivec3 counts = voxel_counts(), at = clamp(voxel, ivec3(0), counts - 1);
    return at.x + counts.x * (at.y + counts.y * at.z);
}

float momentum_range(float top_speed) {
    return FIELD_RANGE * exp2(ceil(log2(max(top_speed, 1e-6))));
}
