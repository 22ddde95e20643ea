// A sparse grid's tiles, of 4³ nodes each. A particle's *cell* is the first of the 3³ nodes that it reaches.
#ifndef PASSFLOW_LAYOUT_GLSL
#define PASSFLOW_LAYOUT_GLSL
#include <passflow/rounding.glsl>

uniform PassflowSparseGrid { vec3 origin; float cell_size; ivec3 tiles; } sparse_grid;

const uint PASSFLOW_TILE_NODES = 64;
// A node's sums are in fixed point: this for the heaviest particle's mass, and its momentum at the speed that bounds all.
const float PASSFLOW_SUM_UNIT = 1 << 23;

// The quadratic B-spline around a particle.
struct Spline {
    ivec3 first;
    // From the `first` node to the particle, in cells.
    vec3 offset;
    // A column for each of three nodes along an axis, and a row for each axis.
    mat3 weights;
};

Spline spline_at(vec3 position) {
    vec3 place = clamp((position - sparse_grid.origin) / sparse_grid.cell_size, vec3(1), 4 * sparse_grid.tiles - 6);
    vec3 first = floor(place - 0.5), x = place - first;
    return Spline(nearest_whole(first), x, mat3(0.5 * (1.5 - x) * (1.5 - x), 0.75 - (x - 1) * (x - 1), 0.5 * (x - 0.5) * (x - 0.5)));
}

uint passflow_tile_index(ivec3 tile) {
    return tile.x + sparse_grid.tiles.x * (tile.y + sparse_grid.tiles.y * tile.z);
}

uint passflow_within_tile(ivec3 node) {
    return (node.x & 3) + 4 * (node.y & 3) + 16 * (node.z & 3);
}

// A tile's coordinates, in ten bits each.
uint passflow_packed(ivec3 tile) {
    return tile.x | tile.y << 10 | tile.z << 20;
}

// The node at an `index` of the tiles in use, of which it is in the `packed` one.
ivec3 passflow_node_at(uint packed, uint index) {
    return ivec3(4 * (uvec3(packed) >> uvec3(0, 10, 20) & 1023) + (uvec3(index) >> uvec3(0, 2, 4) & 3));
}

#endif
