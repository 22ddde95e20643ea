// One invocation cuts a frame's steps finer if the last frame needed many impulses, and coarser if it
// needed few. Contact in a substep can only bear a load that goes with one over its length squared.
#version 450
#include <passflow/each.glsl>

// The rounds of impulses and zones since the last frame began.
buffer Rounds { float rounds; };
// What the materials need.
readonly buffer Least { uint least; };
buffer Division { uint division; };
layout(push_constant) uniform Constants { float steps; uint most; };

// Rounds in a step.
const float MANY = 4, FEW = 0.5;

void each(uint) {
    float effort = rounds / (steps * division);
    division = clamp(effort > MANY ? 2 * division : effort < FEW ? division - 1 : division, least, least * most);
    rounds = 0;
}
