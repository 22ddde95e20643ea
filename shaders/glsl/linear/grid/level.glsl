// One level of a grid's multigrid.
#ifndef LEVEL_GLSL
#define LEVEL_GLSL
#include "blocks.glsl"

#ifndef MORE_CONSTANTS
#define MORE_CONSTANTS
#endif
layout(push_constant) uniform Constants { int blocks_x; int blocks_y; int blocks_z; MORE_CONSTANTS };

const uint RED = 0, BLACK = 1;

// The level's size, and the number of its first block in buffers that hold several levels.
ivec3 blocks = ivec3(blocks_x, blocks_y, blocks_z);
uint first_block = 0;

ivec3 coarse_blocks() {
    return (blocks + 1) / 2;
}

bool has_block(ivec3 block) {
    return all(lessThan(block, blocks));
}

// Past the grid's sides the weights are zero, so any block will do.
uint block_index(ivec3 block) {
    ivec3 at = clamp(block, ivec3(0), blocks - 1);
    return first_block + at.x + blocks.x * (at.y + blocks.y * at.z);
}

// The block's own number among the next level's unknowns.
uint coarse_unknown(ivec3 block) {
    return unknown_of(block, coarse_blocks());
}

// Each cell's neighbour along an axis has the other colour, and this component.
vec4 facing(vec4 others, int axis) {
    return axis == 0 ? others : axis == 1 ? others.yxwz : others.zwxy;
}

// Which cells of a colour are on their block's high side along an axis.
bvec4 is_high(uint colour, int axis) {
    return axis == 0 ? bvec4(uvec4(0, 1, 1, 0) ^ colour) : axis == 1 ? bvec4(0, 1, 0, 1) : bvec4(0, 0, 1, 1);
}

// Zero for a cell that is left out.
vec4 over(vec4 value, vec4 diagonal) {
    return mix(vec4(0), value / max(diagonal, 1e-30), greaterThan(diagonal, vec4(0)));
}

#endif
