// One workgroup makes the rows of all the small levels, from those of the first.
#version 450
#include "small_levels.glsl"

coherent buffer Couplings { vec4 couplings[][COUPLINGS]; };
#include "coarse_row.glsl"

void set_coarse(uint unknown, uint which, float weight) {
    couplings[coarse_start() + unknown / 4][which][unknown % 4] = weight;
}

void main() {
    for (uint level = 0; level < last_level(); level++) {
        go_to_level(level);
        FOR_BLOCKS(2 * coarse_blocks(), coarsen(block));
    }
}
