// One workgroup sums a block of elements.
#version 450
#include "reduce.glsl"

readonly buffer X { Total x[]; };

Total term(uint i) {
    return x[i];
}
