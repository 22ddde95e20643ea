// A block's row on the next level. Summing the weights that leave the block is Galerkin's product, so
// a thin wall stays closed. Halving them allows for the doubled distance. The kernel declares
// `couplings` first, and defines `set_coarse`.
#include "level.glsl"

void set_coarse(uint unknown, uint which, float weight);

void coarsen(ivec3 block) {
    uint unknown = coarse_unknown(block), red = 2 * block_index(block), black = red + 1;
    float ground = has_block(block) ? dot(couplings[red][GROUND] + couplings[black][GROUND], vec4(0.5)) : 0;
    set_coarse(unknown, GROUND, ground);
    for (int axis = 0; axis < 3; axis++) {
        float low = 0, high = 0;
        if (ground != 0) {
            vec4 of_red = couplings[red][OUTER + axis], of_black = couplings[black][OUTER + axis];
            vec4 red_is_high = vec4(is_high(RED, axis)), black_is_high = vec4(is_high(BLACK, axis));
            high = (dot(of_red, red_is_high) + dot(of_black, black_is_high)) / 2;
            low = (dot(of_red, 1 - red_is_high) + dot(of_black, 1 - black_is_high)) / 2;
        }
        bool is_odd = block[axis] % 2 == 1;
        set_coarse(unknown, INNER + axis, is_odd ? low : high);
        set_coarse(unknown, OUTER + axis, is_odd ? high : low);
    }
}
