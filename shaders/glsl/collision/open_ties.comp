// One invocation starts a step for a tie.
#version 450
#include <passflow/each.glsl>
#include "link.glsl"

buffer Multipliers { vec4 multipliers[]; };

void each(uint i) {
    // Short steps find their own force in each step.
    if (links[i].are_short != uvec2(0)) multipliers[i] = vec4(0);
}
