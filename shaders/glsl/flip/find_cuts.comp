// One invocation lists a cell if it is a cut. The order of the list changes no result.
#version 450
#include <passflow/each_slot.glsl>
#include <passflow/impulses.glsl>
#include "../stepping/clock.glsl"
#include "blend.glsl"
#include "cut.glsl"
#include "faces.glsl"
#include "sums.glsl"
#include "surface.glsl"
#include "taken.glsl"

readonly buffer ClockBlock { Clock clock; };
// The openings that the walls and the colliders alone would leave.
readonly buffer Unmoved { vec4 unmoved[]; };
readonly buffer Taken { int taken[][3]; };
readonly buffer Filled { int filled[]; };
writeonly buffer Cuts { Cut cuts[]; };
buffer CutCount { uint cut_count; };
// Of the cells of liquid that a wall or a collider touches.
buffer WallCount { uint wall_count; };
layout(push_constant) uniform Constants { float cell_mass; };

void each(ivec3 cell, uint slot) {
    float wet = clamp(0.5 - distances[slot], 0, 1);
    if (!grid_has(cell) || wet == 0 || openings[slot].w == 0) return;
    vec3 low = openings[slot].xyz, high = ACROSS(openings, cell, 1), unmoved_high = ACROSS(unmoved, cell, 1);
    if (low + high == vec3(0)) return;
    if (is_liquid(slot) && unmoved_high != unmoved[slot].xyz) atomicAdd(wall_count, 1);
    vec3 closed_low = unmoved[slot].xyz - low, closed_high = unmoved_high - high;
    Cut cut = Cut(is_liquid(slot) ? closed_low - closed_high : vec3(0), slot, NO_SITE);
    // The solve knows the pressure at the centres, so it buoys up the volume that the faces show. This is the rest.
    vec3 unseen = wet * (from_fixed(taken[slot][VOLUME], TAKEN_RANGE) - (closed_low + closed_high) / 2);
    if (cut.area == vec3(0) && unseen == vec3(0)) return;
    Foot foot = nearest_foot(centre_of(cut), 2 * grid.cell_size, 0);
    if (!is_found(foot.site)) return;
    cut.site = foot.site;
    if (cut.area != vec3(0)) cuts[atomicAdd(cut_count, 1)] = cut;
    // Cloth is too light for any force that the pressure cannot undo, so it gets the head from the centre to itself.
    float air = max(openings[slot].w - from_fixed(filled[slot], VOLUME_RANGE), 0);
    vec3 reach = min(foot.gap / grid.cell_size / max(abs(foot.normal), 1e-6), 1);
    vec3 head = is_liquid(slot) ? clock.gravity * (closed_low + closed_high) * (reach - air * vec3(lessThan(clock.gravity * (closed_high - closed_low), vec3(0)))) : vec3(0);
    float mass = cell_mass * (blend.length() > 0 ? mean_phase(blend_in(slot)).x : 1);
    give_impulse(cut.site, centre_of(cut), (passflow_solid_of(cut.site).is_closed != 0 ? -unseen * clock.gravity : head) * (mass * clock.kick));
}
