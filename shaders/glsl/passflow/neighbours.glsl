// Searches a neighbour grid. Bind it with `NeighbourGrid::bind`, and define `visit`.
#ifndef PASSFLOW_NEIGHBOURS_GLSL
#define PASSFLOW_NEIGHBOURS_GLSL
#include <passflow/grid.glsl>
#include "../ops/grid_point.glsl"

readonly buffer GridScale { float radius; float cells_per_metre; } grid_scale;
readonly buffer GridStarts { uint grid_starts[]; };
readonly buffer GridPoints { GridPoint grid_points[]; };

#ifndef GRID_POINT_NAME
#define GRID_POINT_NAME(place) grid_points[place].index
#endif

// Called with the index of a point that was found, and the vector from the centre to it.
void visit(uint index, vec3 offset);

// Visits each point that is within the grid's radius of `centre`, once and in a fixed order.
void visit_neighbours(vec3 centre) {
    ivec3 middle = grid_cell(centre, grid_scale.cells_per_metre);
    for (int k = 0; k < 27; k++) {
        ivec3 cell = middle + ivec3(k % 3, k / 3 % 3, k / 9) - 1;
        uint bucket = grid_bucket(cell, grid_starts.length() - 1);
        for (uint at = grid_starts[bucket], end = grid_starts[bucket + 1]; at < end; at++) {
            vec3 position = grid_points[at].position, offset = position - centre;
            // Two of the cells may share a bucket, so a point counts only for its own.
            if (dot(offset, offset) <= grid_scale.radius * grid_scale.radius
                && grid_cell(position, grid_scale.cells_per_metre) == cell) {
                visit(GRID_POINT_NAME(at), offset);
            }
        }
    }
}

#endif
