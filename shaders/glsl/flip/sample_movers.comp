// One invocation finds how far a slot's corner is from the coupled solids, in cells.
#version 450
#include <passflow/each_slot.glsl>
#include <passflow/surface.glsl>
#include "skin.glsl"

readonly buffer Solids { vec4 solids[]; };
// In x the distance from the coupled solids, and in w that from any solid.
writeonly buffer Merged { vec4 merged[]; };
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

void each(ivec3 cell, uint slot) {
    vec3 point = grid.origin + grid.cell_size * cell;
    Foot foot = nearest_foot(point, REACH * grid.cell_size, 0);
    bool is_shut = is_in_crevice(point, foot, solids[slot].w * grid.cell_size);
    float gap = (is_shut ? 0 : foot.gap / grid.cell_size) - SKIN;
    merged[slot] = vec4(min(gap, REACH), 0, 0, min(min(gap, REACH), solids[slot].w));
    sites[slot] = gap < solids[slot].w ? foot.site : NO_SITE;
}
