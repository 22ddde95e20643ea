// One invocation smooths how full a cell is, so that single particles do not show in the curvature.
// Solids count for nothing, which makes a right angle of contact.
#version 450
#include <passflow/each_slot.glsl>
#include "sums.glsl"
#include "surface.glsl"

readonly buffer Filled { int filled[]; };
writeonly buffer Fullness { float fullness[]; };

void each(ivec3 cell, uint slot) {
    vec2 sum = vec2(0, 1e-9);
    for (int at = 0; at < 27; at++) {
        ivec3 offset = ivec3(at, at / 3, at / 9) % 3 - 1, weights = 2 - abs(offset);
        uint other = grid_slot(min(cell + offset, grid.cells - 1));
        float room = openings[other].w, volume = from_fixed(filled[other], VOLUME_RANGE);
        // Within the liquid, a difference is only noise.
        sum += weights.x * weights.y * weights.z * vec2(distances[other] <= -1 ? room : min(volume, room), room);
    }
    fullness[slot] = sum.x / sum.y;
}
