// One invocation poisons a word of a transient.
#version 450
#include <passflow/each.glsl>

writeonly buffer Words { uint words[]; };
layout(push_constant) uniform Constants { uint poison; };

void each(uint word) {
    words[word] = poison;
}
