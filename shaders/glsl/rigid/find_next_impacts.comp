// One invocation finds the manifold at which a body strikes first. Ties go by its list, so no two wait for each other.
#version 450
#include <passflow/each.glsl>
#include "impact.glsl"

writeonly buffer Next { uint next[]; };

void each(uint body) {
    uint first = NONE;
    float soonest = 1e30;
    for (uint at = starts[body], end = starts[body + 1]; at < end; at++) {
        uint index = entries[at].manifold;
        if (manifolds[index].least_impact == 0) continue;
        Manifold manifold = manifolds[index];
        Impact impact;
        bool strikes = find_impact(manifold, latest_motion(manifold.body), latest_motion(manifold.other), 0, impact);
        if (strikes && impact.time < soonest) first = index, soonest = impact.time;
    }
    next[body] = first;
}
