// The free surface, by the ghost-fluid method of Gibou et al. (2002), on the finest level.
#include "../linear/grid/blocks.glsl"

readonly buffer Openings { vec4 openings[]; };
readonly buffer Distances { float distances[]; };

ivec3 fine_blocks() {
    return (grid.cells + 1) / 2;
}

bool has_unknown(ivec3 cell) {
    return all(lessThan(cell, 2 * fine_blocks()));
}

vec3 distances_across(ivec3 cell, int side) {
    return vec3(
        distances[grid_slot(cell + side * AXES[0])],
        distances[grid_slot(cell + side * AXES[1])],
        distances[grid_slot(cell + side * AXES[2])]);
}

bool is_liquid(uint slot) {
    return distances[slot] < 0 && openings[slot].w > 0;
}
