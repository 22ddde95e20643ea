// One invocation gives a body its island's tipping, if it is above the interface.
#version 450
#include <passflow/each.glsl>
#include "../body.glsl"
#include "stack.glsl"

readonly buffer Roots { uint roots[]; };
readonly buffer Heights { uint heights[]; };
readonly buffer Bodies { Body bodies[]; };
readonly buffer Stacks { Stack stacks[]; };
readonly buffer Changes { Motion changes[]; };
buffer Motions { Motion motions[]; };
buffer VelocityResiduals { Motion velocity_residuals[]; };

void each(uint body) {
    Stack stack = stacks[roots[body]];
    uint height = stack.best & HEIGHT_MASK;
    if (height == 0 || heights[body] < height) return;
    Motion change = changes[stack.first + height - 1];
    change.linear = velocity_at(change, bodies[body].position - bodies[roots[body]].position);
    float share = 1 - uintBitsToFloat(stack.blocked);
    add(motions[body], change, share);
    add(velocity_residuals[body], change, -share);
}
