// One invocation lists the later items that meet a leaf's, as far as there is room.
#version 450
#include <passflow/each.glsl>
#include "bvh_walk.glsl"

readonly buffer Counts { uint counts[]; };
readonly buffer Starts { uint starts[]; };
writeonly buffer Pairs { uvec2 pairs[]; };

uint own, next;

void meet(uint item) {
    if (next < pairs.length()) pairs[next++] = uvec2(own, item);
}

void each(uint rank) {
    own = leaves[rank].item, next = starts[rank];
    if (counts[rank] > 0) walk_from(leaves[rank]);
}
