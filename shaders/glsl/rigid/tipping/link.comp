// One invocation adds a body to its layer's linked list, in which each is its number plus one.
#version 450
#include <passflow/each.glsl>
#include "stack.glsl"

readonly buffer Roots { uint roots[]; };
readonly buffer Heights { uint heights[]; };
readonly buffer Stacks { Stack stacks[]; };
buffer Heads { uint heads[]; };
writeonly buffer Next { uint next[]; };

void each(uint body) {
    Stack stack = stacks[roots[body]];
    if (stack.depth > 0 && heights[body] > 0) next[body] = atomicExchange(heads[stack.first + heights[body] - 1], body + 1);
}
