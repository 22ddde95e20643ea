// One invocation copies one of four chosen elements.
#version 450
#include <passflow/each.glsl>

readonly buffer From { vec4 from[]; };
writeonly buffer Picked { vec4 picked[]; };
layout(push_constant) uniform Constants { uint x; uint y; uint z; uint w; };

void each(uint i) {
    picked[i] = from[uvec4(x, y, z, w)[i]];
}
