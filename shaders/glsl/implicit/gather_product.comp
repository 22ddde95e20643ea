// One invocation sums a row of the matrix times x, from what the elements make of x.
#version 450
#include <passflow/each.glsl>
#include "../linear/block.glsl"
#include "corners.glsl"

// The inertia and the springs.
readonly buffer RowSums { float row_sums[]; };
readonly buffer X { vec4 x[]; };
writeonly buffer Product { vec4 product[]; };

void each(uint vertex) {
    product[vertex] = times(LOAD_BLOCK(row_sums, vertex), x[vertex]) - vec4(elastic_force(vertex), 0);
}
