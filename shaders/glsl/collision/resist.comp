// One invocation finds how a spring resists the nodes' `changes`.
#version 450
#include <passflow/each.glsl>
#include "spring.glsl"

readonly buffer Pairs { Pair pairs[]; };
readonly buffer Pressed { uint pressed[]; };
readonly buffer Springs { Spring springs[]; };
readonly buffer Changes { vec4 changes[]; };
writeonly buffer Results { vec4 results[]; };

void each(uint i) {
    uint index = pressed[i];
    Pair pair = pairs[index];
    results[index] = vec4(respond(springs[index], pair.normal, pair.anchor).spring * RELATIVE(changes, pair), 0);
}
