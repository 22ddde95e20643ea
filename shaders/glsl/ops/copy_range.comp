// One invocation copies the bits of one element of a range, which need not be floats.
#version 450
#include <passflow/each.glsl>

readonly buffer From { uvec4 from[]; };
writeonly buffer To { uvec4 to[]; };
layout(push_constant) uniform Constants { uint from_first; uint to_first; };

void each(uint i) {
    to[to_first + i] = from[from_first + i];
}
