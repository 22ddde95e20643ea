// One invocation adds a multiple of an element of x to that of y.
#version 450
#include <passflow/each.glsl>

readonly buffer X { Value x[]; };
buffer Y { Value y[]; };
layout(push_constant) uniform Constants { float factor; };

void each(uint i) {
    y[i] += factor * x[i];
}
