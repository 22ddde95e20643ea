// A mover's sum of impulses: six numbers in fixed point of two words, which have the range for any
// iterate of a linear solve. They are divided by its mass.
#ifndef IMPULSE_SUMS_GLSL
#define IMPULSE_SUMS_GLSL

buffer Impulses { uvec2 impulses[][6]; };

const float HIGH_WORD_STEPS = 256, LOW_WORD_STEPS = 4294967296.0;

uvec2 negated(uvec2 words) {
    return uvec2(-words.x, ~words.y + uint(words.x == 0));
}

#endif
