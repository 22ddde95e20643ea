// Whole numbers from floats by an addition, which many devices do much faster than a conversion.
#ifndef PASSFLOW_ROUNDING_GLSL
#define PASSFLOW_ROUNDING_GLSL

// 1.5 · 2²³. Floats near it are one apart, so a sum with it holds the other term in its low bits.
const float ROUNDING_BIAS = 12582912;

// The nearest whole numbers to values of up to 2²² in size.
ivec3 nearest_whole(vec3 values) {
    return floatBitsToInt(values + ROUNDING_BIAS) - floatBitsToInt(ROUNDING_BIAS);
}

#endif
