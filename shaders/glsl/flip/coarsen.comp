// One invocation makes a block's row on the next level. Summing the weights that leave the block
// is Galerkin's product, so a thin wall stays closed. Halving them allows for the doubled distance.
#version 450
#include "level.glsl"

readonly buffer Couplings { vec4 couplings[][COUPLINGS]; };
writeonly buffer Coarse { float coarse[]; };

void each(ivec3 block, uint index) {
    uint unknown = coarse_unknown(block), red = 2 * index, black = red + 1;
    float ground = dot(couplings[red][GROUND] + couplings[black][GROUND], vec4(0.5));
    if (ground == 0) return;
    coarse[coupling_of(unknown, GROUND)] = ground;
    for (int axis = 0; axis < 3; axis++) {
        vec4 of_red = couplings[red][OUTER + axis], of_black = couplings[black][OUTER + axis];
        vec4 red_is_high = vec4(is_high(0, axis)), black_is_high = vec4(is_high(1, axis));
        float high = (dot(of_red, red_is_high) + dot(of_black, black_is_high)) / 2;
        float low = (dot(of_red, 1 - red_is_high) + dot(of_black, 1 - black_is_high)) / 2;
        bool is_odd = block[axis] % 2 == 1;
        coarse[coupling_of(unknown, INNER + axis)] = is_odd ? low : high;
        coarse[coupling_of(unknown, OUTER + axis)] = is_odd ? high : low;
    }
}
