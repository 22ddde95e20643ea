// One invocation sums a node's shares of its springs' results.
#version 450
#include <passflow/each.glsl>
#include "pair.glsl"
#include "uses.glsl"

readonly buffer Pairs { Pair pairs[]; };
readonly buffer Results { vec4 results[]; };
writeonly buffer Sums { vec4 sums[]; };

void each(uint node) {
    vec4 sum = vec4(0);
    for (uint at = use_starts[node], end = use_starts[node + 1]; at < end; at++) {
        uint use = uses[at];
        sum += pairs[use / 4].weights[use % 4] * results[use / 4];
    }
    sums[node] = sum;
}
