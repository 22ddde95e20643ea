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
    if (manifolds[index].count == 0) return;
    uint body = manifolds[index].body, other = manifolds[index].other;
    Motion first = motions[body], second = motions[other];
    relax(index, vec2(1), first, second);
    motions[body] = first, motions[other] = second;
}
