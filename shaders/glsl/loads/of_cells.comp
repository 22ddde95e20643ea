// One invocation gives the colliders a cell's pressure on the faces that they close. That is known at the centre, so the
// weight of the liquid between there and their true surface is added, as in `find_cuts.comp`.
#version 450
#include <passflow/each_slot.glsl>
#define ONLY_NEAR
#include "../flip/faces.glsl"
#include "../flip/walls.glsl"
#include "../liquid/solids.glsl"
#include "wrenches.glsl"

// As in `sample_solids.comp`.
readonly buffer Solids { vec4 solids[]; };
readonly buffer Subcells { uvec2 subcells[]; };
readonly buffer Openings { vec4 openings[]; };
readonly buffer Pressures { float pressures[]; };
layout(push_constant) uniform Constants { float density; };

// The share of a `cell` that thick colliders take. Each of its corners has one of its subcells.
float taken_of(ivec3 cell) {
    float taken = 0;
    for (int which = 0; which < 8; which++) {
        ivec3 corner = cell + ((ivec3(which) >> ivec3(0, 1, 2)) & 1);
        vec3 sides = clamp(grid.extent - 0.5 * (cell + corner), 0, 0.5);
        float open = unpackUnorm4x8(subcells[grid_slot(corner)][1 - which / 4])[3 - which % 4];
        taken += (1 - open) * sides.x * sides.y * sides.z;
    }
    return taken;
}

void each(ivec3 cell, uint slot) {
    if (!grid_has(cell) || openings[slot].w == 0 || pressures[slot] == 0) return;
    vec3 far_within = vec3(within_walls(cell + AXES[0]).x, within_walls(cell + AXES[1]).y, within_walls(cell + AXES[2]).z);
    vec3 low = within_walls(cell) - openings[slot].xyz, high = far_within - ACROSS(openings, cell, 1);
    if (low + high == vec3(0) && solids[slot].w > 1) return;
    float size = grid.cell_size;
    vec3 centre = grid.origin + size * (cell + 0.5), weight = density * size * timing.gravity;
    vec3 unseen = (solids[slot].w > 1.8 ? 0 : taken_of(cell)) - (low + high) / 2;
    for (int axis = 0; axis < 3; axis++) {
        float area = high[axis] - low[axis];
        if (area == 0 && unseen[axis] * weight[axis] == 0) continue;
        vec3 point = centre + 0.45 * size * sign(area) * AXES[axis];
        Nearest solid = nearest_solid(point, 2 * size, 1, ALL_SOLIDS);
        if (solid.normal == vec3(0)) continue;
        vec3 foot = point - solid.distance * solid.normal;
        float head = thicknesses[solid.collider] == THIN_SOLIDS ? area * dot(weight, foot - centre) / size : -unseen[axis] * weight[axis];
        LOAD_COLLIDER(solid.collider, foot, (pressures[slot] * area + head) * size * size * AXES[axis]);
    }
}
