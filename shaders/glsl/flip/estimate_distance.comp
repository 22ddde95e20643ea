// One invocation finds how far a cell is from the surface, up to one cell, from how full it is.
#version 450
#include <passflow/each_slot.glsl>
#include "fullness.glsl"
#include "sums.glsl"

readonly buffer Filled { int filled[]; };
readonly buffer Openings { vec4 openings[]; };
writeonly buffer Distances { float distances[]; };

// A cell with less room than this holds too few particles to be judged alone.
const float NARROW = 0.4;

vec2 volume_and_room(ivec3 cell) {
    uint slot = grid_slot(cell);
    return vec2(from_fixed(filled[slot], VOLUME_RANGE), openings[slot].w);
}

void each(ivec3 cell, uint slot) {
    vec2 own = volume_and_room(cell);
    // Solids count as liquid, so that no surface lies along them under water.
    if (own.y == 0) {
        distances[slot] = -1;
        return;
    }
    if (own.y < NARROW) {
        float trust = 1 - own.y / NARROW;
        for (int axis = 0; axis < 3; axis++) {
            own += trust * (volume_and_room(cell - AXES[axis]) + volume_and_room(cell + AXES[axis]));
        }
    }
    distances[slot] = distance_at(own.x / own.y);
}
