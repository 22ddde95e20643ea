// One invocation makes a block's row on the next level.
#version 450
#include "each_block.glsl"

readonly buffer Couplings { vec4 couplings[][COUPLINGS]; };
writeonly buffer Coarse { float coarse[]; };
#include "coarse_row.glsl"

void set_coarse(uint unknown, uint which, float weight) {
    coarse[coupling_of(unknown, which)] = weight;
}

void each(ivec3 block) {
    coarsen(block);
}
