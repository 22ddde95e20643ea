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
layout(push_constant) uniform Constants { uint first; };
layout(constant_id = 0) const uint CARRIERS = 4;

void each(uint i) {
    vec3 sum = vec3(0);
    for (uint corner = 0; corner < CARRIERS; corner++) {
        uint vertex = carriers[i].corners[corner];
        precise vec3 value = values[vertex].xyz;
#ifdef PATHS
        value += positions[vertex].xyz - places[first + i].xyz;
#endif
        sum += carriers[i].weights[corner] * value;
    }
    gathered[first + i] = vec4(sum, 0);
}
