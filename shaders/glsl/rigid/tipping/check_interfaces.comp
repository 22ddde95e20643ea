// One invocation cuts its island's tipping short, where a body that tips would run into one that does not.
#version 450
#include <passflow/each.glsl>
#include "interface.glsl"

readonly buffer Changes { Motion changes[]; };
buffer Stacks { Stack stacks[]; };

// A point may be overrun by this share of the motion that the top layer takes. So what is blocked does not creep.
const float TOLERANCE = 3e-3;

void each(uint body) {
    uint root = roots[body], height = stacks[root].best & HEIGHT_MASK, first = stacks[root].first;
    if (height == 0 || heights[body] < height) return;
    Motion change = changes[first + height - 1];
    vec4 top = sums_of(layers[first + stacks[root].depth - 1])[0];
    float share = 1, tolerance = TOLERANCE * length(velocity_at(change, top.xyz / top.w));
    for (uint at = starts[body], end = starts[body + 1]; at < end; at++) {
        if (!is_in_interface(entries[at], height)) continue;
        uint index = entries[at].manifold;
        for (uint i = 0; i < manifolds[index].count; i++) {
            Prop prop = prop_of(body, index, i);
            vec3 velocity = velocity_at(change, prop.arm);
            float overrun = -dot(normalize(opposing(prop, velocity)), velocity);
            if (overrun > tolerance) share = min(share, prop.slack / (overrun - tolerance));
        }
        // The interface's solve knows no rolling friction.
        if (manifolds[index].torque != vec3(0)) share = 0;
    }
    if (share < 1) atomicMax(stacks[root].blocked, floatBitsToUint(1 - share));
}
