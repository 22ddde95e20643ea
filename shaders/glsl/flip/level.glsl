// The `main` of a kernel over one level's blocks: define `void each(ivec3 block, uint index)`.
#include "blocks.glsl"

layout(local_size_x = 8, local_size_y = 4, local_size_z = 2) in;

// `colour` is 0 for red and 1 for black.
layout(push_constant) uniform Constants { int blocks_x; int blocks_y; int blocks_z; uint colour; };

ivec3 blocks() {
    return ivec3(blocks_x, blocks_y, blocks_z);
}

// Past the grid's sides the weights are zero, so any block will do.
uint block_index(ivec3 block) {
    ivec3 at = clamp(block, ivec3(0), blocks() - 1);
    return at.x + blocks_x * (at.y + blocks_y * at.z);
}

// The block's own number among the next level's unknowns.
uint coarse_unknown(ivec3 block) {
    return unknown_of(block, (blocks() + 1) / 2);
}

// Which cells of a colour are on their block's high side along an axis.
bvec4 is_high(uint colour, int axis) {
    return axis == 0 ? bvec4(uvec4(0, 1, 1, 0) ^ colour) : axis == 1 ? bvec4(0, 1, 0, 1) : bvec4(0, 0, 1, 1);
}

// Zero for a cell that is not liquid.
vec4 over(vec4 value, vec4 diagonal) {
    return mix(vec4(0), value / max(diagonal, 1e-30), greaterThan(diagonal, vec4(0)));
}

void each(ivec3 block, uint index);

void main() {
    ivec3 block = ivec3(gl_GlobalInvocationID);
    if (all(lessThan(block, blocks()))) each(block, block_index(block));
}
