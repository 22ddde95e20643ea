// One invocation finds how far a cell is from the surface, up to one cell, from how full it is.
#version 450
#include <passflow/each_slot.glsl>
#include "../liquid/fullness.glsl"
#include "faces.glsl"
#include "openings.glsl"
#include "sums.glsl"

uniform Timing { vec3 gravity; float frame_time; } timing;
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
    // On a floor the air is all at the top, so the solid counts as liquid. So the surface lies where it would without it.
    vec3 up = -timing.gravity / max(length(timing.gravity), 1e-9);
    float floor_share = max(dot(up, ACROSS(openings, cell, 1) - openings[slot].xyz), 0) * smoothstep(0.0, 0.3, own.x / own.y);
    if (openings[slot].xyz != within_walls(cell)) own += min(floor_share, 1) * (room_within_walls(cell) - own.y);
    if (own.y < NARROW) {
        float room = own.y;
        for (int face = 0; face < 6; face++) {
            // Only roomier cells help. Those above and below along a wall would shift the surface.
            if (openings[grid_slot(cell + face % 2 * AXES[face / 2])][face / 2] == 0) continue;
            vec2 other = volume_and_room(cell + (2 * (face % 2) - 1) * AXES[face / 2]);
            own += (1 - room / NARROW) * (1 - room / max(other.y, room)) * other;
        }
    }
    distances[slot] = distance_at(own.x / own.y);
}
