// One workgroup sums the products of a block of elements.
#version 450
#include "reduce.glsl"

readonly buffer X { Value x[]; };
readonly buffer Y { Value y[]; };

float term(uint i) {
    return dot(x[i], y[i]);
}
