// One invocation says whether the colours up to the last one in use are from `least` to `most`.
#version 450
#include <passflow/each.glsl>

readonly buffer Sizes { uint sizes[]; };
writeonly buffer IsFit { uint is_fit; };
layout(push_constant) uniform Constants { uint least; uint most; };

void each(uint) {
    uint count = sizes.length();
    while (count > 0 && sizes[count - 1] == 0) count--;
    is_fit = uint(count >= least && count <= most);
}
