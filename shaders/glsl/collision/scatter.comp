// One invocation adds to a vertex its share of its nodes' values.
#version 450
#include <passflow/each.glsl>
#include "carried.glsl"

readonly buffer Values { vec4 values[]; };
buffer Sums { vec4 sums[]; };

void each(uint vertex) {
    vec3 sum = vec3(0);
    for (uint at = carried_starts[vertex], end = carried_starts[vertex + 1]; at < end; at++) {
        sum += carried[at].weight * values[carried[at].node].xyz;
    }
    if (sum != vec3(0)) sums[vertex].xyz += sum;
}
