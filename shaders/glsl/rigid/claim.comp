// One invocation claims a colour for a manifold between two bodies that has none.
#version 450
#include <passflow/each.glsl>
#include "claim.glsl"

readonly buffer Manifolds { Manifold manifolds[]; };
readonly buffer Taken { uint taken[]; };
buffer Claims { uint claims[]; };
writeonly buffer Wanted { uint wanted[]; };

void each(uint index) {
    uint body = manifolds[index].body, other = manifolds[index].other;
    bool needs_one = other < taken.length() && manifolds[index].colour == NONE;
    uint colour = needs_one ? wanted_colour(body, other, manifolds[index].parts, taken[body] | taken[other]) : NONE;
    wanted[index] = colour;
    if (colour == NONE) return;
    atomicMax(claims[COLOURS * body + colour], bid_of(index));
    atomicMax(claims[COLOURS * other + colour], bid_of(index));
}
