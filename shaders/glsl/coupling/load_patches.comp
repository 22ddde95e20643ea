// One invocation spreads a patch's force and its added mass over its vertices.
#version 450
#include <passflow/each.glsl>
#include "close.glsl"
#include "patches.glsl"

buffer Forces { vec4 forces[]; };
buffer Inertias { float inertias[]; };

void each(uint i) {
    uint mover = first_mover + i;
    vec3 force = close_account(mover, accounts[mover].received).linear;
    for (uint at = starts[i], end = starts[i + 1]; at < end; at++) {
        Member member = members[at];
        forces[member.vertex].xyz += member.share * force;
        inertias[member.vertex] += member.share * accounts[mover].added_mass;
    }
}
