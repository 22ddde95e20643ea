// One invocation finds a node's set, and counts the node in it.
#version 450
#include <passflow/each.glsl>
#include "sets.glsl"

writeonly buffer Roots { uint roots[]; };
buffer Sizes { uint sizes[]; };

void each(uint node) {
    uint root = root_of(node);
    roots[node] = root;
    atomicAdd(sizes[root], 1);
}
