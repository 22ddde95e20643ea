// One workgroup sums, over a block of rows, the energy that each holds when it bears its force.
#version 450
#include "../ops/reduce.glsl"

readonly buffer Softness { float softness[]; };
readonly buffer Multipliers { float multipliers[]; };
readonly buffer TimeStep { float time_step; };
// As in `creep.comp`. It is not read if the ratio is zero.
readonly buffer Crept { float crept[]; };
layout(constant_id = 0) const float RATIO = 0;

float term(uint row) {
    float second = RATIO > 0 ? crept[row] : 0;
    float force = multipliers[row] / max(time_step * time_step, 1e-30) + second;
    return 0.5 * max(softness[row], 0) * (force * force + second * second / max(RATIO, 1e-30));
}
