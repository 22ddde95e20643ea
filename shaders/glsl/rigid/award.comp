// One invocation gives a manifold the colour that it claimed, if it won at both its bodies.
#version 450
#include <passflow/each.glsl>
#include "claim.glsl"

readonly buffer Claims { uint claims[]; };
readonly buffer Wanted { uint wanted[]; };
buffer Manifolds { Manifold manifolds[]; };
buffer Taken { uint taken[]; };

void each(uint index) {
    uint colour = wanted[index];
    if (colour == NONE) return;
    uint body = manifolds[index].body, other = manifolds[index].other;
    if (claims[COLOURS * body + colour] != bid_of(index) || claims[COLOURS * other + colour] != bid_of(index)) return;
    manifolds[index].colour = colour;
    atomicOr(taken[body], 1 << colour);
    atomicOr(taken[other], 1 << colour);
}
