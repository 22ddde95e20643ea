// One invocation samples the coupled solids around a slot's corner.
#version 450
#include <passflow/each_slot.glsl>
#include <passflow/surface.glsl>
#include "skin.glsl"
#include "subcells.glsl"

// These three are as in `sample_solids.comp`.
readonly buffer Solids { vec4 solids[]; };
readonly buffer Thin { vec4 thin[]; };
readonly buffer Subcells { uvec2 subcells[]; };
// In x the distance from the thick coupled solids in cells, and in w that from any thick solid.
writeonly buffer Merged { vec4 merged[]; };
writeonly buffer MergedThin { vec4 merged_thin[]; };
// None where a collider is nearer.
writeonly buffer Sites { Site sites[]; };

// In cells. Deeper than this a solid seems hollow, which no liquid can tell.
const float REACH = 3;

// Whether a point lies in a gap that no particle fits in. As air, that would drain the pressure for ever.
bool is_in_crevice(vec3 point, Foot foot, float from_colliders) {
    float spacing = surface_scale.spacing;
    if (foot.gap <= 0 || foot.gap >= spacing) return false;
    vec3 ahead = point + (spacing - foot.gap) * foot.normal;
    return foot.gap + from_colliders < spacing || distance(ahead, clamp(ahead, surface_scale.low, surface_scale.high)) > (spacing - foot.gap) / 2
        || nearest_foot(ahead, spacing, 0).gap < 0;
}

vec4 in_cells(Foot foot, float reach) {
    return vec4(foot.normal, min(foot.gap / grid.cell_size, reach));
}

vec4 solid_at(vec3 place, float reach, uint mask) {
    return in_cells(nearest_foot(grid.origin + grid.cell_size * place, reach * grid.cell_size, 0, mask), reach);
}

void each(ivec3 cell, uint slot) {
    vec3 point = grid.origin + grid.cell_size * cell;
    Foot of_thick = nearest_foot(point, REACH * grid.cell_size, 0, THICK_SOLIDS), of_thin = nearest_foot(point, 2 * grid.cell_size, 0, THIN_SOLIDS);
    vec4 solid = in_cells(of_thick, REACH), wall = in_cells(of_thin, REACH), unmoved_wall = thin.length() > 0 ? thin[slot] : vec4(0, 0, 0, REACH);
    float gap = (is_in_crevice(point, of_thick, solids[slot].w * grid.cell_size) ? 0 : solid.w) - SKIN;
    merged[slot] = vec4(gap, 0, 0, min(gap, solids[slot].w));
    if (merged_thin.length() > 0) merged_thin[slot] = wall.w < unmoved_wall.w ? wall : unmoved_wall;
    sites[slot] = min(gap, wall.w) >= min(solids[slot].w, unmoved_wall.w) ? NO_SITE : gap < wall.w ? of_thick.site : of_thin.site;

    take_room(cell, mat2x4(unpackUnorm4x8(subcells[slot].x), unpackUnorm4x8(subcells[slot].y)), solid, wall);
    close_faces(cell, slot, wall);
}
