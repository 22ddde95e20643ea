// One invocation copies a cell for a round of sweeps, and wakes its tile if it is within the band.
#version 450
#include <passflow/each_slot.glsl>
#include "tiles.glsl"

readonly buffer Before { float before[]; };
writeonly buffer After { float after[]; };
buffer Awake { uint awake[]; };
layout(push_constant) uniform Constants { float band; };

void each(ivec3 cell, uint slot) {
    float value = before[slot];
    after[slot] = value;
    if (value < band) atomicOr(awake[tile_index(cell / TILE)], 1);
}
