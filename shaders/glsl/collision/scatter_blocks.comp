// One invocation sums a vertex's share of its nodes' stiffnesses.
#version 450
#include <passflow/each.glsl>
#include "../linear/block.glsl"
#include "carried.glsl"

readonly buffer Blocks { float blocks[]; };
writeonly buffer Sums { float sums[]; };

void each(uint vertex) {
    mat3 sum = mat3(0);
    for (uint at = carried_starts[vertex], end = carried_starts[vertex + 1]; at < end; at++) {
        sum += abs(carried[at].weight) * LOAD_BLOCK(blocks, carried[at].node);
    }
    STORE_BLOCK(sums, vertex, sum);
}
