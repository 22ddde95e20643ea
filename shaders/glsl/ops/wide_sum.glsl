// Sums in fixed point of two words, the low one first. They come out the same in any order.
#ifndef WIDE_SUM_GLSL
#define WIDE_SUM_GLSL

const float PASSFLOW_WORD_STEPS = 4294967296.0;

uvec2 passflow_negated(uvec2 words) {
    return uvec2(-words.x, ~words.y + uint(words.x == 0));
}

// `term` is in steps of the high word.
#define PASSFLOW_ADD_WIDE(sum, term) { \
    float size = min(abs(term), 1e9); \
    uvec2 words = uvec2(fract(size) * PASSFLOW_WORD_STEPS, size); \
    if (term < 0) words = passflow_negated(words); \
    uint high = words.y + uint(atomicAdd(sum.x, words.x) > ~words.x); \
    if (high != 0) atomicAdd(sum.y, high); \
}

float passflow_from_wide(uvec2 words) {
    bool is_negative = int(words.y) < 0;
    vec2 size = vec2(is_negative ? passflow_negated(words) : words);
    return (size.y + size.x / PASSFLOW_WORD_STEPS) * (is_negative ? -1 : 1);
}

#endif
