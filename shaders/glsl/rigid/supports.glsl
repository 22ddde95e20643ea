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
