// One invocation makes a node as much less mobile as added mass has made its vertices.
#version 450
#include <passflow/each.glsl>
#include "carriers.glsl"

readonly buffer Mobilities { float mobilities[]; };
readonly buffer FreeMasses { float free_masses[]; };
readonly buffer Inertias { float inertias[]; };
// Each is a `Node`, whose mobility is the last of its second four.
buffer Nodes { vec4 nodes[][4]; };
layout(push_constant) uniform Constants { uint first; };

void each(uint i) {
    vec2 sums = vec2(0);
    for (int k = 0; k < 4; k++) {
        uint vertex = carriers[i].corners[k];
        if (inertias[vertex] > 0) sums += abs(carriers[i].weights[k]) / vec2(inertias[vertex], free_masses[vertex]);
    }
    if (sums.y > 0) nodes[first + i][1].w = mobilities[i] * sums.x / sums.y;
}
