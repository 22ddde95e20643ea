// One invocation finds how a tie resists a motion of its ends, or with `GAPS` its force on them.
#version 450
#include <passflow/each.glsl>
#include "link.glsl"

#ifdef GAPS
readonly buffer Gaps { vec4 gaps[]; };
readonly buffer Multipliers { vec4 multipliers[]; };
#endif
writeonly buffer Results { vec4 results[]; };

void each(uint i) {
    Link link = links[i];
    vec3 result = link.stiffness * across(link);
#ifdef GAPS
    result = multipliers[i].xyz - result - link.stiffness * gaps[i].xyz;
#endif
    results[link.held] = vec4(result, 0), results[link.anchor] = vec4(-result, 0);
}
