// One invocation gives an entry of a correction's matrix the stiffness of a spring along its edge.
#version 450
#include <passflow/each.glsl>
#include "../linear/block.glsl"

struct Edge { uint from; uint to; uint slot; float stiffness; };

readonly buffer Edges { Edge edges[]; };
readonly buffer Positions { vec4 positions[]; };
buffer Entries { float entries[]; };

void each(uint i) {
    Edge edge = edges[i];
    vec3 side = positions[edge.to].xyz - positions[edge.from].xyz;
    STORE_BLOCK(entries, edge.slot, outerProduct(side, side) * (-edge.stiffness / max(dot(side, side), 1e-20)));
}
