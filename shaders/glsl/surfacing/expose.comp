// One invocation finds whether a particle is near enough to the surface to shape it.
#version 450
#include <passflow/each.glsl>
#include "voxels.glsl"
#include "crowding.glsl"

readonly buffer Positions { vec4 positions[]; };
writeonly buffer IsExposed { uint is_exposed[]; };

// About two layers under a flat surface.
const float BURIED = 0.92;

void each(uint i) {
    is_exposed[i] = uint(crowding_at(grid_place(positions[i].xyz)).w < BURIED);
}
