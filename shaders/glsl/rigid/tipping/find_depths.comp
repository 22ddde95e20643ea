// One invocation makes its island as deep as a body is high.
#version 450
#include <passflow/each.glsl>
#include "stack.glsl"

readonly buffer Roots { uint roots[]; };
readonly buffer Heights { uint heights[]; };
buffer Stacks { Stack stacks[]; };

void each(uint body) {
    if (heights[body] > 1) atomicMax(stacks[roots[body]].depth, heights[body]);
}
