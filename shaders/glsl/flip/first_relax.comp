// One invocation relaxes a block's red cells, from zero.
#version 450
#include "level.glsl"

readonly buffer Couplings { vec4 couplings[][COUPLINGS]; };
readonly buffer Rhs { vec4 rhs[]; };
writeonly buffer X { vec4 x[]; };

void each(ivec3, uint index) {
    vec4 diagonal = couplings[2 * index][GROUND], solution = vec4(0);
    if (diagonal != vec4(0)) {
        for (uint which = INNER; which < COUPLINGS; which++) diagonal += couplings[2 * index][which];
        solution = over(rhs[2 * index], diagonal);
    }
    x[2 * index] = solution;
}
