// One invocation adds a body's terms to its island's account.
#version 450
#include <passflow/each.glsl>
#include "island.glsl"

readonly buffer Sizes { uint sizes[]; };
readonly buffer Terms { vec2 terms[]; };
buffer Accounts { Account accounts[]; };

void each(uint body) {
    uint root = roots[body];
    float range = max(uintBitsToFloat(accounts[root].largest), 1e-25) * sizes[root];
    atomicAdd(accounts[root].work, to_fixed(terms[body].x, range));
    atomicAdd(accounts[root].size, to_fixed(terms[body].y, range));
}
