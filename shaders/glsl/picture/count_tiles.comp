// One invocation counts the tiles of a primitive.
#version 450
#include <passflow/each.glsl>
#include "tiles.glsl"

writeonly buffer Counts { uint counts[]; };

void each(uint i) {
    uvec2 tiles = tile_counts(pixel_bounds(corners_seen(i), primitives[i].radius));
    bool is_unused = primitives[i].radius == 0 && primitives[i].a == primitives[i].b;
    counts[i] = is_unused ? 0 : tiles.x * tiles.y;
}
