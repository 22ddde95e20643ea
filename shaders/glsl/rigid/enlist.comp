// One invocation puts a manifold in its bodies' lists, in the order in which atomics counted it.
#version 450
#include <passflow/each.glsl>
#include "manifold.glsl"

readonly buffer Manifolds { Manifold manifolds[]; };
readonly buffer Places { uvec2 places[]; };
readonly buffer Starts { uint starts[]; };
writeonly buffer Partners { uvec2 partners[]; };

void each(uint index) {
    uint body = manifolds[index].body, key = manifolds[index].key;
    partners[starts[body] + places[index].x] = uvec2(key, manifolds[index].parts);
    if (key < starts.length() - 1) partners[starts[key] + places[index].y] = uvec2(body, manifolds[index].parts);
}
