// One invocation adds to a fine row the value that its coarse node gives it.
#version 450
#include <passflow/each.glsl>

readonly buffer Parents { uint parents[]; };
readonly buffer Weights { vec4 weights[]; };
readonly buffer Coarse { Value coarse[]; };
buffer Fine { Value fine[]; };

const uint NO_PARENT = ~0u;

void each(uint row) {
    uint parent = parents[row];
    if (parent == NO_PARENT) return;
    vec4 weight = weights[row];
    Value sum = Value(0);
    for (uint axis = 0; axis < NODE_ROWS; axis++) {
        sum += weight[axis] * coarse[NODE_ROWS * parent + axis];
    }
    fine[row] += sum;
}
