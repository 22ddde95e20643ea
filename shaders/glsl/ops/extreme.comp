// One workgroup finds the least or the greatest of a block of floats.
#version 450
#include <passflow/float.glsl>
#ifdef GREATEST
#define COMBINE(a, b) max(a, b)
#define IDENTITY (-FLOAT_MAX)
#else
#define COMBINE(a, b) min(a, b)
#define IDENTITY FLOAT_MAX
#endif
#include "reduce.glsl"

readonly buffer X { float x[]; };

float term(uint i) {
    return x[i];
}
