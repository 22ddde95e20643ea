// One invocation copies one `Value`.
#version 450
#include <passflow/each.glsl>

readonly buffer From { Value from[]; };
writeonly buffer To { Value to[]; };

void each(uint i) {
    to[i] = from[i];
}
