// One invocation gives an island its slots. Their order changes no result.
#version 450
#include <passflow/each.glsl>
#include "stack.glsl"

buffer Stacks { Stack stacks[]; };
buffer Count { uint count; };

void each(uint root) {
    if (stacks[root].depth > HEIGHT_MASK) stacks[root].depth = 0;
    if (stacks[root].depth > 0) stacks[root].first = atomicAdd(count, stacks[root].depth);
}
