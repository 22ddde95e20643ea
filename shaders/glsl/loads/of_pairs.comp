// One invocation gives a collider the force of a pair that one of its edges or corners is in.
#version 450
#include <passflow/each.glsl>
#include "../collision/node.glsl"
#include "../collision/pair.glsl"
#include "../stepping/travel.glsl"
#include "wrenches.glsl"

readonly buffer Travels { Travel travels[]; };
readonly buffer Pairs { Pair pairs[]; };
readonly buffer Places { vec4 places[]; };
readonly buffer Paths { vec4 paths[]; };

void each(uint i) {
    Pair pair = pairs[i];
    uint first = nodes[pair.nodes.x].collider, second = nodes[pair.nodes.w].collider;
    if (first + second == 0 || pair.force == vec3(0)) return;
    vec3 point = vec3(0);
    for (int k = 0; k < 4; k++) point += abs(pair.weights[k]) / 2 * (places[pair.nodes[k]] + paths[pair.nodes[k]]).xyz;
    LOAD_COLLIDER(max(first, second) - 1, point, first > 0 ? pair.force : -pair.force);
}
