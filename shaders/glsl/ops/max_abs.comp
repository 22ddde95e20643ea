// One workgroup finds the largest magnitude in a block of floats. It compares their bits, which
// orders them in the same way and keeps a NaN where max() might drop it.
#version 450
#define COMBINE(a, b) max(a, b)
#define IDENTITY 0u
#include "reduce.glsl"

readonly buffer X { uint x[]; };

uint term(uint i) {
    return x[i] & 0x7fffffffu;
}
