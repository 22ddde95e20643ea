// A mover's sum of impulses: six numbers in fixed point of two words, which have the range for any
// iterate of a linear solve. They are divided by its mass.
#ifndef IMPULSE_SUMS_GLSL
#define IMPULSE_SUMS_GLSL
#include "../ops/wide_sum.glsl"

buffer Impulses { uvec2 impulses[][6]; };

const float HIGH_WORD_STEPS = 256;

#endif
