// One invocation relaxes a manifold of one colour. No two of those share a body.
#version 450
#include <passflow/each.glsl>
#include "relax.glsl"

readonly buffer Sizes { uint sizes[]; };
readonly buffer Members { uint members[]; };
buffer Motions { Motion motions[]; };
layout(push_constant) uniform Constants { uint colour; };

void each(uint i) {
    if (i >= sizes[colour]) return;
    uint index = members[colour * (members.length() / COLOURS) + i];
    relax(index, vec2(1), motions[manifolds[index].body], motions[manifolds[index].other]);
}
