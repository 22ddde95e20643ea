// One invocation writes a cell's row of the pressure's matrix.
#version 450
#include <passflow/each_slot.glsl>
#include "faces.glsl"
#include "surface.glsl"

writeonly buffer Couplings { float couplings[]; };
// A trace of compressibility, which gives sealed liquid a pressure.
layout(push_constant) uniform Constants { float give; };

void each(ivec3 cell, uint slot) {
    if (!has_unknown(cell)) return;
    vec3 low = vec3(0), high = vec3(0);
    float ground = 0;
    if (is_liquid(slot)) {
        float own = distances[slot];
        vec3 below = distances_across(cell, -1), above = distances_across(cell, 1);
        vec3 to_below = openings[slot].xyz * steepness(own, below), to_above = ACROSS(openings, cell, 1) * steepness(own, above);
        low = to_below * vec3(lessThan(below, vec3(0))), high = to_above * vec3(lessThan(above, vec3(0)));
        bool is_enclosed = to_below + to_above == vec3(0);
        ground = dot(to_below - low, vec3(1)) + dot(to_above - high, vec3(1)) + (is_enclosed ? 0 : give);
    }
    bvec3 is_odd = bvec3(cell & 1);
    vec3 inner = mix(high, low, is_odd), outer = mix(low, high, is_odd);
    uint unknown = unknown_of(cell, fine_blocks());
    couplings[coupling_of(unknown, GROUND)] = ground;
    for (int axis = 0; axis < 3; axis++) {
        couplings[coupling_of(unknown, INNER + axis)] = inner[axis];
        couplings[coupling_of(unknown, OUTER + axis)] = outer[axis];
    }
}
