// One invocation takes back as much of a body's change as its island's bounce has gained by.
#version 450
#include <passflow/each.glsl>
#include "body.glsl"
#include "island.glsl"
#include "rebound.glsl"

readonly buffer Flags { uint flags[]; };
readonly buffer Accounts { Account accounts[]; };
buffer Motions { Motion motions[]; };

// With more, a point that has bounced would still close.
const float MOST = 0.4;

void each(uint body) {
    Account account = accounts[roots[body]];
    if (flags[roots[body]] != REBOUNDS || account.work <= 0 || account.size <= 0) return;
    add(motions[body], change_of(body, motions[body]), -min(float(account.work) / account.size, MOST));
}
