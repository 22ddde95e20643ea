// One invocation adds a body's terms to its island's account.
#version 450
#include <passflow/each.glsl>
#include "island.glsl"

readonly buffer Sizes { uint sizes[]; };
readonly buffer Terms { vec4 terms[]; };
buffer Accounts { Account accounts[]; };

void each(uint body) {
    uint root = roots[body];
    vec2 ranges = max(uintBitsToFloat(accounts[root].largest), 1e-25) * sizes[root];
    for (uint i = 0; i < 4; i++) atomicAdd(accounts[root].sums[i], to_fixed(terms[body][i], ranges[i / 2]));
}
