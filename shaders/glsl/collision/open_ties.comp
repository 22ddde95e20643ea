// One invocation finds how far a tie is stretched, from the places of its ends.
#version 450
#include <passflow/each.glsl>
#include "link.glsl"

writeonly buffer Gaps { vec4 gaps[]; };
buffer Multipliers { vec4 multipliers[]; };

vec3 unit(vec3 v) {
    return v / max(length(v), 1e-18);
}

void each(uint i) {
    Link link = links[i];
    vec3 along = unit(values[link.anchor + 1].xyz), normal = unit(cross(along, values[link.anchor + 2].xyz));
    gaps[i] = vec4(across(link) - mat3(along, cross(normal, along), normal) * link.offset, 0);
    // Short steps find their own force in each step.
    if (link.are_short != uvec2(0)) multipliers[i] = vec4(0);
}
