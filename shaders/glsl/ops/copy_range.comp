// One invocation copies one element of a range.
#version 450
#include <passflow/each.glsl>

readonly buffer From { vec4 from[]; };
writeonly buffer To { vec4 to[]; };
layout(push_constant) uniform Constants { uint from_first; uint to_first; };

void each(uint i) {
    to[to_first + i] = from[from_first + i];
}
