// One workgroup sums, over a block of rows, the energy that each holds when it bears its force.
#version 450
#include "../ops/reduce.glsl"

readonly buffer Softness { vec2 softness[]; };
readonly buffer Multipliers { float multipliers[]; };
readonly buffer TimeStep { float time_step; };

float term(uint row) {
    float force = multipliers[row] / max(time_step * time_step, 1e-30);
    return 0.5 * softness[row].x * force * force;
}
