// Which manifolds hold a body up. Declare `manifolds` first.
#include "lists.glsl"

readonly buffer Heights { uint heights[]; };

// Whether the body has to yield to the partner of this entry.
bool is_held_by(uint body, Entry entry) {
    return is_collider(entry.partner)
        || manifolds[entry.manifold].upper == body && heights[entry.partner] - 1 < heights[body] - 1;
}

uint count_supports(uint body) {
    uint count = 0;
    for (uint at = starts[body], end = starts[body + 1]; at < end; at++) count += uint(is_held_by(body, entries[at]));
    return count;
}

// Whether it has one support, and nothing else pushes on it but what it carries.
bool is_in_column(uint body) {
    bool is_free = count_supports(body) == 1;
    for (uint at = starts[body], end = starts[body + 1]; at < end && is_free; at++) {
        Entry entry = entries[at];
        if (is_held_by(body, entry) || is_held_by(entry.partner, Entry(body, entry.manifold))) continue;
        for (uint i = 0; i < 4; i++) is_free = is_free && manifolds[entry.manifold].points[i].impulse == vec3(0);
    }
    return is_free;
}
