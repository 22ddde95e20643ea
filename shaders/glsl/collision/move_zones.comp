// One invocation gives a node its zone's path.
#version 450
#include <passflow/each.glsl>
#include "zone.glsl"

readonly buffer Wanted { vec4 wanted[]; };
readonly buffer Zones { Zone zones[]; };
writeonly buffer Paths { vec4 paths[]; };

void each(uint node) {
    Zone zone = zones[roots[node]];
    vec3 departure = uintBitsToFloat(zone.widest) * vec3(zone.sums.xyz) / max(zone.sums.w, 1);
    paths[node] = wanted[roots[node]] + vec4(departure, 0) + uintBitsToFloat(zone.up) - uintBitsToFloat(zone.down);
}
