// One invocation adds a node's momentum and mass to its zone's.
#version 450
#include <passflow/each.glsl>
#include "zone.glsl"

readonly buffer Wanted { vec4 wanted[]; };
readonly buffer Sizes { uint sizes[]; };
buffer Zones { Zone zones[]; };

void each(uint node) {
    uint root = roots[node];
    if (sizes[root] == 1) return;
    vec3 departure = (wanted[node] - wanted[root]).xyz / max(uintBitsToFloat(zones[root].widest), 1e-30);
    vec4 term = vec4(departure, 1) * (mass_of(node) / uintBitsToFloat(zones[root].heaviest));
    for (int part = 0; part < 4; part++) atomicAdd(zones[root].sums[part], to_fixed(term[part], sizes[root]));
}
