// One round of colouring: each manifold with no colour claims a free one at both its bodies.
#include "manifold.glsl"

readonly buffer Ranks { uint ranks[]; };
layout(push_constant) uniform Constants { uint round; };

// Later rounds outbid earlier ones, so claims need no clearing.
uint bid_of(uint manifold) {
    return (round + 1) << 28 | ranks[manifold];
}

// One of the colours that are not `taken`, by a hash of the pair.
uint wanted_colour(uint body, uint other, uint parts, uint taken) {
    uint free = ~taken & ((1 << COLOURS) - 1), hash = body * 2654435761u + other * 2246822519u + parts * 374761393u + round * 3266489917u;
    if (free == 0) return NONE;
    hash = (hash ^ hash >> 15) * 2246822519u;
    for (uint skipped = (hash >> 16) % bitCount(free); skipped > 0; skipped--) free &= free - 1;
    return findLSB(free);
}
