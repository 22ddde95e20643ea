// One invocation shifts a vertex of a body that touches nothing, so that its momentum is exact.
#version 450
#include <passflow/each.glsl>

readonly buffer Overlap { vec4 overlap; };
readonly buffer Imbalance { vec4 imbalance; };
buffer Displacement { vec4 displacement[]; };

void each(uint vertex) {
    if (overlap.xy == vec2(0)) displacement[vertex].xyz += imbalance.xyz / imbalance.w;
}
