// One invocation samples the colliders at a slot's corner.
#version 450
#include <passflow/each_slot.glsl>
#include "../liquid/solids.glsl"
#include "skin.glsl"

// The nearest collider's velocity, and the distance from it in cells.
writeonly buffer Solids { vec4 solids[]; };
buffer Speed { uint speed; };

const float REACH = 4;

void each(ivec3 cell, uint slot) {
    Nearest nearest = nearest_solid(grid.origin + grid.cell_size * cell, REACH * grid.cell_size, next_start(clock));
    float gap = nearest.distance / grid.cell_size - SKIN;
    solids[slot] = vec4(nearest.velocity, gap);
    if (abs(gap) < 1) atomicMax(speed, floatBitsToUint(length(nearest.velocity)));
}
