// One invocation finds the volume that a cell holds beyond its room, after Kugelstadt et al. (2019).
#version 450
#include <passflow/each_slot.glsl>
#include "../liquid/fullness.glsl"
#include "../stepping/clock.glsl"
#include "faces.glsl"
#include "sums.glsl"
#include "surface.glsl"
#include "walls.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Filled { int filled[]; };
readonly buffer Pressures { float pressures[]; };
writeonly buffer Excess { float excess[]; };
layout(push_constant) uniform Constants { float density; };

// The least that a cell is meant to hold, as a share of its room.
float least_fullness(ivec3 cell, uint slot) {
    vec3 low = openings[slot].xyz, high = ACROSS(openings, cell, 1);
    vec3 far_within = vec3(within_walls(cell + AXES[0]).x, within_walls(cell + AXES[1]).y, within_walls(cell + AXES[2]).z);
    bool is_by_solid = any(lessThan(low, within_walls(cell) / 2)) || any(lessThan(high, far_within / 2));
    bool is_by_air = dot(low, step(0, distances_across(cell, -1))) + dot(high, step(0, distances_across(cell, 1))) > 0;
    if (is_by_air || !is_by_solid) return fullness_at(distances[slot]);
    // Only pressure closes a gap beside a solid. Else liquid would be drawn up under whatever floats on it.
    return float(pressures[slot] >= density * length(clock.gravity) * grid.cell_size);
}

void each(ivec3 cell, uint slot) {
    if (!has_unknown(cell)) return;
    float volume = from_fixed(filled[slot], VOLUME_RANGE), room = openings[slot].w;
    excess[unknown_of(cell, fine_blocks())] = is_liquid(slot) ? volume - clamp(volume, room * least_fullness(cell, slot), room) : 0;
}
