// One invocation sums a list of blocks, weighted in turn by each basis function of a coarse node.
// Run over a matrix A it gives A U, and run over that it gives Uᵀ A U.
#version 450
#include <passflow/each.glsl>
#include "../ops/unroll.glsl"
#include "block.glsl"

struct Sum { uint first_term; uint end_term; uint first_output; };

readonly buffer Sums { Sum sums[]; };
readonly buffer Terms { uint terms[]; };
// For each input, the fine row whose weights apply.
readonly buffer WeightedRows { uint weighted_rows[]; };
readonly buffer Weights { vec4 weights[]; };
readonly buffer Inputs { float inputs[]; };
writeonly buffer Outputs { float outputs[]; };
// Each sum is made for `copies` neighbouring inputs, whose outputs lie `copy_stride` apart.
layout(push_constant) uniform Constants { uint copies; uint copy_stride; };

void each(uint i) {
    Sum sum = sums[i / copies];
    if (sum.first_term == sum.end_term) return;
    uint copy = i % copies;
    Block totals[NODE_ROWS];
    for (uint axis = 0; axis < NODE_ROWS; axis++) totals[axis] = Block(0);

    UNROLLED(at, sum.first_term, sum.end_term, 1, {
        uint term = terms[at];
        Block block = LOAD_BLOCK(inputs, term * copies + copy);
        vec4 weight = mask * weights[weighted_rows[term]];
        for (uint axis = 0; axis < NODE_ROWS; axis++) totals[axis] += block * weight[axis];
    })
    for (uint axis = 0; axis < NODE_ROWS; axis++) {
        STORE_BLOCK(outputs, sum.first_output + copy * copy_stride + axis, totals[axis]);
    }
}
