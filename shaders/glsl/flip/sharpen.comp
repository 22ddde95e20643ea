// One invocation merges the coupled solids' distance at a slot's corner with the colliders'.
// Interpolating rounds off whatever is convex, which would cost a small body a tenth of its buoyancy.
// So this first takes off the mean error of that: a twelfth of the Laplacian.
#version 450
#include <passflow/each_slot.glsl>

readonly buffer Gaps { float gaps[]; };
readonly buffer Solids { vec4 solids[]; };
// In x the distance from the coupled solids, and in w that from any solid, in cells.
writeonly buffer Merged { vec4 merged[]; };

void each(ivec3 cell, uint slot) {
    float gap = gaps[slot], bend = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (cell[axis] == 0 || cell[axis] == grid.cells[axis]) continue;
        bend += gaps[grid_slot(cell - AXES[axis])] + gaps[grid_slot(cell + AXES[axis])] - 2 * gap;
    }
    gap -= clamp(bend, 0, 3) / 12;
    merged[slot] = vec4(gap, 0, 0, min(gap, solids[slot].w));
}
