// One invocation sets a word of a buffer whose elements are `period` words long.
#version 450
#include <passflow/each.glsl>

writeonly buffer Words { uint words[]; };
layout(push_constant) uniform Constants { uint period; uint x; uint y; uint z; uint w; };

void each(uint word) {
    words[word] = uvec4(x, y, z, w)[word % period];
}
