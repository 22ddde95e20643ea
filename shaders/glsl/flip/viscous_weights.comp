// One invocation weighs the stresses between a slot's faces and their lower neighbours by the liquid that
// bears them, after Batty and Bridson (2008). So a thread that is thinner than a cell still resists.
#version 450
#include <passflow/each_slot.glsl>
#include "viscous_faces.glsl"

readonly buffer Faces { ViscousFaces faces[]; };
// A column for each face, with a row for each axis along which it has a neighbour.
writeonly buffer Weights { mat3x4 weights[]; };

// Zero unless both faces are wet, and no solid parts them.
float between(ivec3 cell, uint slot, int axis, int along) {
    if (cell[along] == 0) return 0;
    uint below = grid_slot(cell - AXES[along]);
    if (((faces[slot].walls & wall_bit(axis, along, false)) | (faces[below].walls & wall_bit(axis, along, true))) != 0) return 0;
    float one = faces[slot].viscosities[axis], other = faces[below].viscosities[axis];
    return min((one + other) / 2, 4 * min(one, other));
}

void each(ivec3 cell, uint slot) {
    mat3 own = mat3(0);
    if (faces[slot].masses != vec4(0)) {
        for (int axis = 0; axis < 3; axis++) for (int along = 0; along < 3; along++) own[axis][along] = between(cell, slot, axis, along);
        // A shear has two terms. One alone would brake a turning body, so it counts only beside a solid.
        for (int a = 0; a < 3; a++) {
            int b = (a + 1) % 3;
            bool is_walled = (faces[slot].walls | faces[grid_slot(cell - AXES[a])].walls | faces[grid_slot(cell - AXES[b])].walls) != 0;
            float one = own[a][b], other = own[b][a], both = min((one + other) / 2, 4 * min(one, other));
            if (both > 0 || !is_walled) own[a][b] = own[b][a] = both;
        }
    }
    weights[slot] = mat3x4(own[0], 0, own[1], 0, own[2], 0);
}
