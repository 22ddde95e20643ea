// One invocation sets `WIDTH` words in a row.
#version 450
#include <passflow/each.glsl>

writeonly buffer Words { uint words[]; };
layout(push_constant) uniform Constants { uint x; uint y; uint z; uint w; };

void each(uint i) {
    for (uint word = 0; word < WIDTH; word++) words[WIDTH * i + word] = uvec4(x, y, z, w)[word];
}
