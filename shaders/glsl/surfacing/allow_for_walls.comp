// One invocation finds the crowding at a corner, as if the liquid went on beyond the walls.
#version 450
#include <passflow/each_slot.glsl>
#include "../liquid/fullness.glsl"
#include "voxels.glsl"

readonly buffer Sums { int sums[]; };
writeonly buffer Crowding { float crowding[]; };

void each(ivec3 cell, uint slot) {
    vec3 low = vec3(LOW_WALL / VOXELS_PER_CELL), high = high_walls() / VOXELS_PER_CELL;
    ivec3 corner = clamp(cell, ivec3(1), max(ivec3(high + 0.2), 1));
    float room = 1;
    for (int axis = 0; axis < 3; axis++) room *= fullness_at(corner[axis] - high[axis]) - fullness_at(corner[axis] - low[axis]);
    crowding[slot] = from_fixed(sums[grid_slot(corner)], FIELD_RANGE) / max(room, 1e-3);
}
