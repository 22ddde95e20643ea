// One invocation starts the field in a cell, with what stands in for the buried particles.
#version 450
#include <passflow/each_slot.glsl>
#include "voxels.glsl"
#include "crowding.glsl"

writeonly buffer Field { int field[]; };

void each(ivec3 cell, uint) {
    if (!grid_has(cell)) return;
    Stencil stencil = corner_stencil(cell);
    mat2x4 corners = SAMPLES(stencil, CROWDING);
    for (int z = 0; z < VOXELS_PER_CELL; z++) {
        for (int y = 0; y < VOXELS_PER_CELL; y++) {
            stencil.share = vec3(0, y, z) / VOXELS_PER_CELL;
            vec4 row = interpolate(stencil, corners);
            ivec3 values = to_fixed(smoothstep(0.55, 0.85, row.w + row.x * vec3(0, 1, 2) / VOXELS_PER_CELL), FIELD_RANGE);
            uint first = voxel_index(VOXELS_PER_CELL * cell + ivec3(0, y, z));
            field[first] = values.x, field[first + 1] = values.y, field[first + 2] = values.z;
        }
    }
}
