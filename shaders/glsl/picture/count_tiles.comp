// One invocation counts the tiles of a primitive.
#version 450
#include <passflow/each.glsl>
#include "tiles.glsl"

writeonly buffer Counts { uint counts[]; };

void each(uint i) {
    uvec2 tiles = tile_counts(pixel_bounds(corners_seen(i), primitives[i].radius));
    counts[i] = tiles.x * tiles.y;
}
