// One invocation counts the tiles of a primitive.
#version 450
#include <passflow/each.glsl>
#include "tiles.glsl"

writeonly buffer Counts { uint counts[]; };

void each(uint i) {
    vec3 a = to_view(view, primitives[i].a), b = to_view(view, primitives[i].b), c = to_view(view, primitives[i].c);
    uvec2 tiles = tile_counts(pixel_bounds(a, b, c, primitives[i].radius));
    counts[i] = tiles.x * tiles.y;
}
