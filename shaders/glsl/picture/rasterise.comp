// One invocation draws a tile of a primitive. A first run finds each pixel's nearest depth, and a
// second names the primitive at that depth: there are no 64-bit atomics to do both at once.
#version 450
#include <passflow/each.glsl>
#include "tiles.glsl"

readonly buffer FirstTiles { uint first_tiles[]; };
// The bits of a positive float order as the float does.
buffer Depths { uint depths[]; };
buffer Nearest { uint nearest[]; };
layout(push_constant) uniform Constants { uint is_naming; };

uint primitive_of(uint tile) {
    uint low = 0, high = first_tiles.length();
    while (high - low > 1) {
        uint middle = (low + high) / 2;
        if (first_tiles[middle] <= tile) low = middle;
        else high = middle;
    }
    return low;
}

void each(uint tile) {
    uint i = primitive_of(tile), own = tile - first_tiles[i];
    mat3 seen = corners_seen(i);
    float radius = primitives[i].radius;
    uvec4 bounds = pixel_bounds(seen, radius);
    uint across = max(tile_counts(bounds).x, 1);
    uvec2 first = bounds.xy + TILE * uvec2(own % across, own / across), end = min(first + TILE, bounds.zw);
    uint stride = (primitives[i].colour & GLASS) == 0 ? 1 : 2;
    first += first % stride;

    for (uint y = first.y; y < end.y; y += stride) {
        for (uint x = first.x; x < end.x; x += stride) {
            vec3 ray = ray_through(view, uvec2(x, y));
            float depth = radius > 0 ? hit_sphere(ray, seen[0], radius)
                                     : hit_triangle(ray, seen[0], seen[1], seen[2]).w;
            uint pixel = y * view.width + x, bits = floatBitsToUint(depth);
            if (depth >= NO_HIT) continue;
            if (is_naming == 0) atomicMin(depths[pixel], bits);
            else if (bits == depths[pixel]) atomicMin(nearest[pixel], i);
        }
    }
}
