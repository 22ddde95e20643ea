// One invocation puts a node in a set of its own.
#version 450
#include <passflow/each.glsl>

writeonly buffer Parents { uint parents[]; };

void each(uint node) {
    parents[node] = node;
}
