// A primitive is drawn in tiles, so that a large one is shared among many invocations.
#include "view.glsl"

const uint TILE = 8;

uniform ViewBlock { View view; };
readonly buffer Primitives { Primitive primitives[]; };

mat3 corners_seen(uint i) {
    return mat3(
        to_view(view, primitives[i].a), to_view(view, primitives[i].b), to_view(view, primitives[i].c));
}

// The first pixel that a primitive may cover, and the one past the last.
uvec4 pixel_bounds(mat3 corners, float radius) {
    vec3 a = corners[0], b = corners[1], c = corners[2];
    vec2 size = vec2(view.width, view.height);
    if (!(max(a.z, max(b.z, c.z)) + radius > 0)) return uvec4(0);
    float nearest = min(a.z, min(b.z, c.z)) - radius;
    if (nearest <= 0) return uvec4(0, 0, size);
    vec2 p = to_pixel(view, a), q = to_pixel(view, b), r = to_pixel(view, c);
    vec2 margin = 0.01 + radius / nearest * (view.focal_length + abs(p - size / 2));
    vec2 low = ceil(min(p, min(q, r)) - margin - 0.5), high = floor(max(p, max(q, r)) + margin + 0.5);
    return uvec4(clamp(low, vec2(0), size), clamp(max(low, high), vec2(0), size));
}

uvec2 tile_counts(uvec4 bounds) {
    return (bounds.zw - bounds.xy + TILE - 1) / TILE;
}
