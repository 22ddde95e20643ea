// One invocation finds the volume that a cell holds beyond its room, after Kugelstadt et al. (2019).
#version 450
#include <passflow/each_slot.glsl>
#include "../liquid/fullness.glsl"
#include "sums.glsl"
#include "surface.glsl"

readonly buffer Filled { int filled[]; };
writeonly buffer Excess { float excess[]; };

void each(ivec3 cell, uint slot) {
    if (!has_unknown(cell)) return;
    float volume = from_fixed(filled[slot], VOLUME_RANGE), room = openings[slot].w;
    // Near the surface a cell is meant to be partly empty.
    float allowed = clamp(volume, room * fullness_at(distances[slot]), room);
    excess[unknown_of(cell, fine_blocks())] = is_liquid(slot) ? volume - allowed : 0;
}
