// One invocation adds a particle's volume to the cells around it.
//
// It counts as a cube under the trilinear kernel. A lattice of cubes tiles space, so it fills every
// cell exactly, whatever the ratio of the two spacings.
#version 450
#include <passflow/each.glsl>
#include <passflow/mac_grid.glsl>
#include "sums.glsl"

readonly buffer Positions { vec4 positions[]; };
buffer Filled { int filled[]; };
// The cube's side, in cells: at most one.
layout(push_constant) uniform Constants { float side; };

// The mean of max(x, 0) over the cube's width.
vec3 mean_ramp(vec3 x) {
    vec3 within = clamp(x + side / 2, 0, side);
    return max(x - side / 2, 0) + within * within / (2 * side);
}

void each(uint i) {
    vec4 position = positions[i];
    vec3 place = grid_place(position.xyz);
    ivec3 cell = ivec3(place), last = grid.cells - 1;
    vec3 below = mean_ramp(cell + 0.5 - place), above = mean_ramp(place - cell - 0.5);
    mat3 weights = mat3(below, 1 - below - above, above);
    for (int z = 0; z < 3; z++) {
        for (int y = 0; y < 3; y++) {
            vec3 row = cells_in(position.w) * weights[z].z * weights[y].y * vec3(weights[0].x, weights[1].x, weights[2].x);
            ivec3 shares = to_fixed(row, VOLUME_RANGE);
            // What falls beyond a wall is folded back, so that none hides there.
            for (int x = 0; x < 3; x++) atomicAdd(filled[grid_slot(min(cell + ivec3(x, y, z) - 1, last))], shares[x]);
        }
    }
}
