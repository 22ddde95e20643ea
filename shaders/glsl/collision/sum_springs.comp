// One invocation adds to a vertex its share of the results of its nodes' springs.
#version 450
#include <passflow/each.glsl>
#include "carried.glsl"
#include "pair.glsl"
#include "uses.glsl"

readonly buffer Pairs { Pair pairs[]; };
readonly buffer Results { vec4 results[]; };
buffer Sums { vec4 sums[]; };

vec3 sum_at(uint node) {
    vec3 sum = vec3(0);
    UNROLLED(at, use_starts[node], use_starts[node + 1], 1, {
        uint use = uses[at];
        sum += mask * pairs[use / 4].weights[use % 4] * results[use / 4].xyz;
    })
    return sum;
}

void each(uint vertex) {
    vec3 sum = vec3(0);
    for (uint at = carried_starts[vertex], end = carried_starts[vertex + 1]; at < end; at++) {
        sum += carried[at].weight * sum_at(carried[at].node);
    }
    if (sum != vec3(0)) sums[vertex].xyz += sum;
}
