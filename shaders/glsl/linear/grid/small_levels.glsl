// For one workgroup that walks the small levels, which lie one after another in its buffers.
#include "level.glsl"

#ifdef PASSFLOW_WIDE
layout(local_size_x = 256) in;
#else
layout(local_size_x = 32) in;
#endif

uint volume_of(ivec3 size) {
    return size.x * size.y * size.z;
}

void go_to_level(uint level) {
    blocks = ivec3(blocks_x, blocks_y, blocks_z), first_block = 0;
    for (uint above = 0; above < level; above++) first_block += volume_of(blocks), blocks = coarse_blocks();
}

// The number of the level that is a single block.
uint last_level() {
    return findMSB(2 * max(blocks_x, max(blocks_y, blocks_z)) - 1);
}

// The next level's first half block.
uint coarse_start() {
    return 2 * (first_block + volume_of(blocks));
}

// Runs `statement` for each `block` in a box of some `size`, and then waits for the whole workgroup.
#define FOR_BLOCKS(size, statement) { \
    uvec3 sides = size; \
    for (uint i = gl_LocalInvocationID.x; i < sides.x * sides.y * sides.z; i += gl_WorkGroupSize.x) { \
        ivec3 block = ivec3(i % sides.x, i / sides.x % sides.y, i / (sides.x * sides.y)); \
        statement; \
    } \
    groupMemoryBarrier(); \
    barrier(); }
