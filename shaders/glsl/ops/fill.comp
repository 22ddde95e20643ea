// One invocation sets `WIDTH` words in a row, or those that are left.
#version 450
#include <passflow/each.glsl>

writeonly buffer Words { uint words[]; };
layout(push_constant) uniform Constants { uint x; uint y; uint z; uint w; uint count; };

void each(uint i) {
    for (uint word = 0; word < WIDTH; word++) {
        if (WIDTH * i + word < count) words[WIDTH * i + word] = uvec4(x, y, z, w)[word];
    }
}
