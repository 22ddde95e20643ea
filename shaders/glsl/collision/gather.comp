// One invocation finds a node's value from the vertices that carry it.
#version 450
#include <passflow/each.glsl>
#include "carriers.glsl"

readonly buffer Values { vec4 values[]; };
writeonly buffer Gathered { vec4 gathered[]; };
#ifdef PATHS
// The values are displacements from the positions, and the result is a path from the node's place.
readonly buffer Positions { vec4 positions[]; };
readonly buffer Places { vec4 places[]; };
#endif
layout(push_constant) uniform Constants { uint first; uint are_vertices; };

vec3 share_of(uint i, uint corner) {
    uint vertex = carriers[i].corners[corner];
    precise vec3 value = values[vertex].xyz;
#ifdef PATHS
    value += positions[vertex].xyz - places[first + i].xyz;
#endif
    return carriers[i].weights[corner] * value;
}

void each(uint i) {
    vec3 sum = share_of(i, 0);
    if (are_vertices == 0) sum = sum + share_of(i, 1) + share_of(i, 2) + share_of(i, 3);
    gathered[first + i] = vec4(sum, 0);
}
