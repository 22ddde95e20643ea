// One invocation counts the later items that meet a leaf's.
#version 450
#include <passflow/each.glsl>
#include "bvh_walk.glsl"

writeonly buffer Counts { uint counts[]; };

uint count = 0;

void meet(uint) {
    count++;
}

void each(uint rank) {
    walk_from(leaves[rank]);
    counts[rank] = count;
}
