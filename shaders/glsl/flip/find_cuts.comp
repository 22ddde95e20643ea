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

// The solve knows the pressure at the centres, so it buoys up the volume that the faces show. This is the rest of a
// solid's `volume` in the `wet` bottom share of a cell, along each axis. `below` and `above` are what it closes.
vec3 unseen_volume(float volume, float wet, vec3 below, vec3 above) {
    vec3 ending = abs(above - below), ended = clamp(volume - min(below, above), vec3(0), ending);
    vec3 submerged = (volume - ended) * wet + mix(min(ended, ending * wet), max(ended - ending * (1 - wet), 0), greaterThan(above, below));
    return submerged - below / 2 - above * (wet - 0.5);
}

void each(ivec3 cell, uint slot) {
    if (!grid_has(cell) || !is_liquid(slot)) return;
    vec3 low = openings[slot].xyz, high = ACROSS(openings, cell, 1), unmoved_high = ACROSS(unmoved, cell, 1);
    if (low + high == vec3(0)) return;
    if (unmoved_high != unmoved[slot].xyz) atomicAdd(wall_count, 1);
    vec3 closed_low = unmoved[slot].xyz - low, closed_high = unmoved_high - high;
    Cut cut = Cut(closed_low - closed_high, slot, NO_SITE);
    bvec3 falls_low = lessThan(clock.gravity, vec3(0));
    vec3 below = mix(closed_high, closed_low, falls_low), above = mix(closed_low, closed_high, falls_low);
    vec3 unseen = unseen_volume(from_fixed(taken[slot][VOLUME], TAKEN_RANGE), min(0.5 - distances[slot], 1), below, above);
    if (cut.area == vec3(0) && all(lessThan(abs(unseen), vec3(1e-6)))) return;
    Foot foot = nearest_foot(centre_of(cut), 2 * grid.cell_size, 0);
    if (!is_found(foot.site)) return;
    cut.site = foot.site;
    if (cut.area != vec3(0)) cuts[atomicAdd(cut_count, 1)] = cut;
    // Cloth is too light for any force that the pressure cannot undo, so it gets the head from the centre to itself,
    // less that of any air under it.
    float air = max(openings[slot].w - from_fixed(filled[slot], VOLUME_RANGE), 0);
    vec3 reach = min(foot.gap / grid.cell_size / max(abs(foot.normal), 1e-6), 1);
    vec3 head = clock.gravity * (closed_low + closed_high) * (reach - air * vec3(greaterThan(above, below)));
    float mass = cell_mass * (blend.length() > 0 ? mean_phase(blend_in(slot)).x : 1);
    give_impulse(cut.site, centre_of(cut), (passflow_solid_of(cut.site).is_closed != 0 ? -unseen * clock.gravity : head) * (mass * clock.kick));
}
