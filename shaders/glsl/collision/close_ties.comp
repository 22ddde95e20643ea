// One invocation closes a tie in a short step. A free particle stands in for an implicit body's end.
#version 450
#include <passflow/each.glsl>
#include "link.glsl"

readonly buffer Substep { float substep; };
readonly buffer Gaps { vec4 gaps[]; };
// For each end, and as in `shift.comp`.
buffer Shifts { vec4 shifts[]; };
buffer Strides { vec4 strides[]; };
buffer Paths { vec4 paths[]; };
// The mean force on each end in this step.
buffer Forces { vec4 forces[]; };
layout(push_constant) uniform Constants { float substeps; };

void each(uint i) {
    Link link = links[i];
    float mobility = link.mobilities.x + link.mobilities.y;
    if (mobility == 0 || link.are_short == uvec2(0)) return;
    uvec2 ends = uvec2(link.held, link.anchor);
    vec3 gap = gaps[i].xyz;
    for (int k = 0; k < 2; k++) gap += (1 - 2 * k) * (link.are_short[k] != 0 ? values[ends[k]] : paths[ends[k]]).xyz;
    vec4 push = vec4(-gap / mobility, 0);
    for (int k = 0; k < 2; k++, push = -push) {
        uint end = ends[k];
        vec4 shift = link.mobilities[k] * push;
        shifts[end] = shift, strides[end] += shift, paths[end] += shift + strides[end];
        forces[end] += push / (substep * substep * substeps);
    }
}
