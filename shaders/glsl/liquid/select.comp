// One invocation copies what a kept particle holds to its new place.
#version 450
#include <passflow/each.glsl>

readonly buffer Indices { uint indices[]; };
readonly buffer From { uint from[]; };
writeonly buffer To { uint to[]; };
layout(push_constant) uniform Constants { uint words; };

void each(uint i) {
    for (uint word = 0; word < words; word++) to[words * i + word] = from[words * indices[i] + word];
}
