// One invocation poisons a word of a transient, or clears one of the shadow.
#version 450
#include <passflow/each.glsl>

writeonly buffer Words { uint words[]; };
layout(push_constant) uniform Constants { uint value; };

void each(uint word) {
    words[word] = value;
}
