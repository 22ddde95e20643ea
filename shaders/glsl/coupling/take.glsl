// Empties a mover's sum of impulses.
#include "mover.glsl"
#include "sums.glsl"

float take_sum(uint mover, uint which) {
    uvec2 words = impulses[mover][which];
    impulses[mover][which] = uvec2(0);
    return passflow_from_wide(words) / HIGH_WORD_STEPS;
}

Motion take_impulse(uint i, float mass) {
    vec3 linear = vec3(take_sum(i, 0), take_sum(i, 1), take_sum(i, 2));
    return Motion(mass * linear, mass * vec3(take_sum(i, 3), take_sum(i, 4), take_sum(i, 5)));
}
