// One invocation notes which of a word's voxels are inside. Those beyond the walls never are, so the mesh is closed.
#version 450
#include <passflow/each.glsl>
#include "words.glsl"

readonly buffer Field { int field[]; };
writeonly buffer Signs { uint signs[]; };

void each(uint word) {
    ivec3 first = first_voxel(word), last = last_voxel();
    bool is_inner = first.yz == clamp(first.yz, ivec2(FIRST_VOXEL), last.yz);
    uint bits = 0, start = voxel_index(first);
    for (int bit = max(FIRST_VOXEL - first.x, 0); is_inner && bit <= min(31, last.x - first.x); bit++) {
        bits |= uint(field[start + bit] > to_fixed(LEVEL, FIELD_RANGE)) << bit;
    }
    signs[word] = bits;
}
