// One invocation adds a particle's volume to the cells around it.
//
// It counts as a cube under the trilinear kernel. A lattice of cubes tiles space, so it fills every
// cell exactly, whatever the ratio of the two spacings.
#version 450
#include <passflow/each.glsl>
#include <passflow/mac_grid.glsl>
#include "../liquid/phases.glsl"
#include "sums.glsl"
#include "thin.glsl"

readonly buffer Positions { vec4 positions[]; };
// Empty if no solid is thin.
readonly buffer Sides { vec4 sides[]; };
buffer Filled { int filled[]; };
// As in `blend.glsl`.
buffer Blend { int blend[][3]; };
// The cube's side, in cells: at most one.
layout(push_constant) uniform Constants { float width; };

// The mean of max(x, 0) over the cube's width.
vec3 mean_ramp(vec3 x) {
    vec3 within = clamp(x + width / 2, 0, width);
    return max(x - width / 2, 0) + within * within / (2 * width);
}

vec3 place;
ivec3 cell;
mat3 weights;
vec4 side = vec4(0);

// What falls beyond a wall is folded back, so that none hides there.
ivec3 cell_at(int x, int y, int z) {
    return clamp(cell + ivec3(x, y, z) - 1, ivec3(0), grid.cells - 1);
}

vec3 row_at(int y, int z) {
    vec3 row = weights[z].z * weights[y].y * vec3(weights[0].x, weights[1].x, weights[2].x);
    if (side.xyz == vec3(0)) return row;
    for (int x = 0; x < 3; x++) row[x] *= float(is_in_front(side, cell_at(x, y, z) + 0.5 - place, THIN_SKIN));
    return row;
}

void each(uint i) {
    vec4 position = positions[i];
    place = grid_place(position.xyz), cell = ivec3(place);
    vec3 below = mean_ramp(cell + 0.5 - place), above = mean_ramp(place - cell - 0.5);
    weights = mat3(below, 1 - below - above, above);
    float volume = cells_in(position.w);
    if (sides.length() > 0 && sides[i].xyz != vec3(0)) {
        side = sides[i] / vec4(1, 1, 1, grid.cell_size);
        float seen = 1e-20;
        for (int row = 0; row < 9; row++) seen += dot(row_at(row % 3, row / 3), vec3(1));
        volume /= seen;
    }
    for (int z = 0; z < 3; z++) {
        for (int y = 0; y < 3; y++) {
            ivec3 shares = to_fixed(volume * row_at(y, z), VOLUME_RANGE);
            for (int x = 0; x < 3; x++) atomicAdd(filled[grid_slot(cell_at(x, y, z))], shares[x]);
            if (blend.length() == 0) continue;
            for (int x = 0; x < 3; x++) {
                ivec3 terms = ivec3(shares[x] * vec3(1, phase_of(i)));
                for (int k = 0; k < 3; k++) atomicAdd(blend[grid_slot(cell_at(x, y, z))][k], terms[k]);
            }
        }
    }
}
