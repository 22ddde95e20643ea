// One invocation gives a node the size and the root of its set.
#version 450
#include <passflow/each.glsl>

readonly buffer Roots { uint roots[]; };
readonly buffer Sizes { uint sizes[]; };
writeonly buffer Parts { uvec2 parts[]; };

void each(uint node) {
    parts[node] = uvec2(sizes[roots[node]], roots[node]);
}
