// One invocation adds a patch to its solid's totals.
#version 450
#include <passflow/each.glsl>
#include "../ops/wide_sum.glsl"
#include "account.glsl"

readonly buffer Movers { Mover movers[]; };
readonly buffer Accounts { Account accounts[]; };
// As in `weigh.comp`.
buffer Burdens { uvec2 burdens[][4]; };

void each(uint i) {
    if (turns(movers[i])) return;
    vec4 terms = vec4(accounts[i].load, movers[i].mass);
    for (int at = 0; at < 4; at++) PASSFLOW_ADD_WIDE(burdens[movers[i].body.geometry][at], terms[at])
}
