// A coarse grid over the domain that holds how full space is, with cubic B-splines to and from it.
#include <passflow/fixed_point.glsl>

// The kernel has a constant `cell`, in spacings.

const float MOST_FULL = 64;

// The first of the four nodes that a point reaches along each axis, with their weights and slopes.
struct Spline { ivec3 first; mat4x3 weights; mat4x3 slopes; };

// Whole cells span the domain, so that a node past a wall is the image of one within.
ivec3 field_cells() {
    return ivec3(max(roundEven(space.extent / cell), 2));
}

Spline spline_at(vec3 point) {
    vec3 scale = field_cells() / space.extent, place = clamp(point, vec3(0), space.extent) * scale - 0.5;
    vec3 t = fract(place), s = 1 - t;
    mat4x3 weights = mat4x3(s * s * s, 4 - t * t * (6 - 3 * t), 4 - s * s * (6 - 3 * s), t * t * t) / 6;
    mat4x3 slopes = mat4x3(-s * s * scale, t * (3 * t - 4) * scale, s * (4 - 3 * s) * scale, t * t * scale) / 2;
    return Spline(ivec3(floor(place)) - 1, weights, slopes);
}

uint field_slot(ivec3 node) {
    ivec3 cells = field_cells(), at = min(max(node, -1 - node), 2 * cells - 1 - node);
    return at.x + cells.x * (at.y + cells.y * at.z);
}
