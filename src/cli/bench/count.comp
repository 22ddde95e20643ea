// One invocation adds one to a count.
#version 450
#include <passflow/each.glsl>

buffer Counts { uint counts[]; };

void each(uint i) {
    counts[i] += 1;
}
