// One invocation finds the ranges that a node's zone will sum in.
#version 450
#include <passflow/each.glsl>
#include "zone.glsl"

readonly buffer Wanted { vec4 wanted[]; };
buffer Zones { Zone zones[]; };

void each(uint node) {
    uint root = roots[node];
    atomicMax(zones[root].heaviest, floatBitsToUint(mass_of(node)));
    atomicMax(zones[root].widest, floatBitsToUint(distance(wanted[node].xyz, wanted[root].xyz)));
}
