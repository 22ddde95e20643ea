// The `main` of a kernel that `MacGrid::over_slots` runs: define `void each(ivec3 cell, uint slot)`.
#ifndef PASSFLOW_EACH_SLOT_GLSL
#define PASSFLOW_EACH_SLOT_GLSL
#include <passflow/mac_grid.glsl>

layout(local_size_x = 8, local_size_y = 4, local_size_z = 2) in;

void each(ivec3 cell, uint slot);

void main() {
    ivec3 cell = ivec3(gl_GlobalInvocationID);
    if (all(lessThanEqual(cell, grid.cells))) each(cell, grid_slot(cell));
}

#endif
