// One invocation adds a particle to the corners of its cell.
#version 450
#include <passflow/each.glsl>
#include "voxels.glsl"

readonly buffer Positions { vec4 positions[]; };
buffer Sums { int sums[]; };
// A particle's share of a cell.
layout(push_constant) uniform Constants { float volume; };

void each(uint i) {
    Stencil stencil = corner_stencil(grid_place(positions[i].xyz));
    mat2x4 shares = volume * stencil_weights(stencil);
    for (int k = 0; k < 4; k++) {
        atomicAdd(sums[stencil.low[k]], to_fixed(shares[0][k], FIELD_RANGE));
        atomicAdd(sums[stencil.high[k]], to_fixed(shares[1][k], FIELD_RANGE));
    }
}
