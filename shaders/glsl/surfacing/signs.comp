// One invocation notes which of a word's voxels are inside. The outermost never are, so the mesh is closed.
#version 450
#include <passflow/each.glsl>
#include "words.glsl"

readonly buffer Field { int field[]; };
writeonly buffer Signs { uint signs[]; };

void each(uint word) {
    ivec3 first = first_voxel(word), last = voxel_counts() - 1;
    bool is_inner = all(greaterThan(first.yz, ivec2(0))) && all(lessThan(first.yz, last.yz));
    uint bits = 0, start = voxel_index(first);
    for (int bit = int(first.x == 0); is_inner && bit < min(32, last.x - first.x); bit++) {
        bits |= uint(field[start + bit] > to_fixed(LEVEL, FIELD_RANGE)) << bit;
    }
    signs[word] = bits;
}
