// Edges that pass through triangles.
#include "node.glsl"
#include "sweep.glsl"
#include "triangle.glsl"

readonly buffer Places { vec4 places[]; };

struct Crossing {
    bool is_found;
    uvec2 ends;
    uvec3 face;
    vec3 normal;
    // Of the ends, over the face.
    vec2 heights;
    // Of the face's corners, at the crossing.
    vec3 weights;
};

// Contact would only fight a tie, or the shape that a solid has at rest.
bool are_exempt(Triangle a, Triangle b) {
    uint flags = (a.owned_and_rank & b.owned_and_rank) >> 30;
    return flags > 1 || flags == 1 && nodes[a.corners.x].body == nodes[b.corners.x].body;
}

// Whether the crossings that a body has at rest are left out for every body. Those of a carried surface always are, since
// its parts that overlap lie in the same tets.
layout(constant_id = 0) const bool ONLY_NEW = false;

// Whether an edge that crosses a face, a `share` of the way along it, crosses or grazes that at rest too.
bool is_as_at_rest(uvec2 ends, float share, uvec3 face) {
    if (nodes[ends.x].body != nodes[face.x].body || !ONLY_NEW && nodes[ends.x].piece != CARRIED) return false;
    vec3 from = nodes[ends.x].rest, to = nodes[ends.y].rest, a = nodes[face.x].rest, b = nodes[face.y].rest, c = nodes[face.z].rest;
    vec2 heights = cross(b - a, c - a) * mat2x3(from - a, to - a);
    float reach = 0.25 * distance(from, to), at_rest = abs(heights.x) / max(abs(heights.x) + abs(heights.y), 1e-30);
    for (int trial = 0; trial < 2; trial++) {
        if (distance_of(shape_of(mix(from, to, trial == 0 ? share : at_rest), a, b, c, false), false) < reach) return true;
    }
    return false;
}

// `which` is one of the sides of `a`, and then of `b`.
Crossing crossing_of(Triangle a, Triangle b, uint which) {
    uvec2 ends = which < 3 ? side_of(a, which) : side_of(b, which - 3);
    uvec3 face = which < 3 ? b.corners : a.corners;
    vec3 origin = places[face.x].xyz, first = places[face.y].xyz - origin, second = places[face.z].xyz - origin;
    vec3 from = places[ends.x].xyz - origin, to = places[ends.y].xyz - origin, normal = cross(first, second);
    float area = max(length(normal), 1e-30);
    normal /= area;
    vec2 heights = normal * mat2x3(from, to);
    float share = abs(heights.x) / max(abs(heights.x - heights.y), 1e-30);
    vec3 point = mix(from, to, share);
    vec2 at = normal * mat2x3(cross(point, second), cross(first, point)) / area;
    vec3 weights = vec3(1 - at.x - at.y, at);
    // An edge that runs through a side or a corner must not slip between two faces.
    bool is_found = (heights.x > 0) != (heights.y > 0) && all(greaterThan(weights, vec3(-1e-5)));
    if (is_found) is_found = !is_as_at_rest(ends, share, face);
    return Crossing(is_found, ends, face, normal, heights, weights);
}

// A bit for each side, numbered as above, that passes through the other triangle.
uint crossing_sides(Triangle a, Triangle b) {
    if (are_exempt(a, b) || !has_face(a) || !has_face(b)) return 0;
    uint found = 0;
    for (uint left = sides_apart(a, b) | sides_apart(b, a) << 3; left != 0; left &= left - 1) {
        if (crossing_of(a, b, findLSB(left)).is_found) found |= 1 << findLSB(left);
    }
    return found;
}
