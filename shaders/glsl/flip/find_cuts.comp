// One invocation lists a cell if it is a cut. The order of the list changes no result.
#version 450
#include <passflow/each_slot.glsl>
#include <passflow/impulses.glsl>
#include "../stepping/clock.glsl"
#include "cut.glsl"
#include "faces.glsl"
#include "surface.glsl"

readonly buffer ClockBlock { Clock clock; };
// The openings that the walls and the colliders alone would leave.
readonly buffer Unmoved { vec4 unmoved[]; };
writeonly buffer Cuts { Cut cuts[]; };
buffer CutCount { uint cut_count; };
// Of the cells of liquid that a wall or a collider touches.
buffer WallCount { uint wall_count; };
layout(push_constant) uniform Constants { float cell_mass; };

void each(ivec3 cell, uint slot) {
    if (!grid_has(cell) || !is_liquid(slot)) return;
    vec3 low = openings[slot].xyz, high = ACROSS(openings, cell, 1), walls = ACROSS(unmoved, cell, 1) - unmoved[slot].xyz;
    if (low + high == vec3(0)) return;
    if (walls != vec3(0)) atomicAdd(wall_count, 1);
    Cut cut = Cut(high - low - walls, slot, NO_SITE);
    if (cut.area == vec3(0)) return;
    Foot foot = nearest_foot(centre_of(cut), 2 * grid.cell_size, 0);
    if (!is_found(foot.site)) return;
    cut.site = foot.site;
    cuts[atomicAdd(cut_count, 1)] = cut;
    // The solve knows the pressure at the centre. This is the weight of the liquid from there to the solid.
    float head = -dot(clock.gravity, foot.normal) * foot.gap / grid.cell_size;
    give_impulse(cut.site, centre_of(cut), -cut.area * (head * cell_mass * clock.kick));
}
