// One invocation gives a manifold its island's share of a change.
#version 450
#include <passflow/each.glsl>
#include "body.glsl"
#include "manifold.glsl"
#include "before.glsl"
#include "island.glsl"

readonly buffer Accounts { Account accounts[]; };
buffer Manifolds { Manifold manifolds[]; };
layout(push_constant) uniform Constants { float weight; };

void each(uint index) {
    float share = weight * share_of(accounts[roots[manifolds[index].body]]);
#ifdef WARM_START
    manifolds[index].torque *= share;
#endif
    for (uint i = 0; i < 4 && share < 1; i++) {
        vec3 before = impulse_before(index, i), after = manifolds[index].points[i].impulse;
        manifolds[index].points[i].impulse = share > 0 ? mix(before, after, share) : before;
    }
}
