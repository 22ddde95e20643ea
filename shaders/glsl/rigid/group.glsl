// The bodies of one group, as the last substep left them.
#include "lists.glsl"

readonly buffer First { uint first; };
readonly buffer Manifolds { Manifold manifolds[]; };

// A body's deepest overlap in m, and its deepest as a share of the thinner side.
vec2 overlap_of(uint body) {
    vec2 deepest = vec2(0);
    for (uint at = starts[body], end = starts[body + 1]; at < end; at++) {
        uint index = entries[at].manifold;
        for (uint i = 0; i < manifolds[index].count; i++) {
            deepest = max(deepest, -manifolds[index].points[i].gap / vec2(1, manifolds[index].thickness));
        }
    }
    return deepest;
}
