// One invocation claims a colour for a pair of bodies that has none.
#version 450
#include <passflow/each.glsl>
#include "claim.glsl"
#include "copies.glsl"
#include "lists.glsl"

readonly buffer Manifolds { Manifold manifolds[]; };
readonly buffer Taken { uint taken[]; };
buffer Claims { uint claims[]; };
writeonly buffer Wanted { uint wanted[]; };

void each(uint index) {
    uint body = manifolds[index].body, other = manifolds[index].other;
    bool needs_one = other < taken.length() && manifolds[index].colour == NONE && starts_pair(body, ranks[index]);
    uint colour = NONE;
    if (needs_one) {
        // The lowest colours come first: a power of two of them, which is more than either body has manifolds.
        uint degree = max(starts[body + 1] - starts[body], starts[other + 1] - starts[other]);
        uint used = taken[body] | taken[other], spare = ~0u << min(2 << findMSB(degree), COLOURS);
        colour = wanted_colour(original_of(body), original_of(other), manifolds[index].parts, (used | spare) == ~0u ? used : used | spare);
    }
    wanted[index] = colour;
    if (colour == NONE) return;
    atomicMax(claims[COLOURS * body + colour], bid_of(index));
    atomicMax(claims[COLOURS * other + colour], bid_of(index));
}
