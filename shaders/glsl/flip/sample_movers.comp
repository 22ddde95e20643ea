// One invocation adds the coupled solids to the colliders' sample at a slot's corner.
#version 450
#include <passflow/each_slot.glsl>
#include <passflow/surface.glsl>
#include "skin.glsl"

readonly buffer Solids { vec4 solids[]; };
writeonly buffer Merged { vec4 merged[]; };
// None where a collider is nearer.
writeonly buffer Sites { Site sites[]; };

// In cells. Deeper than this a solid seems hollow, which no liquid can tell.
const float REACH = 3;

void each(ivec3 cell, uint slot) {
    Foot foot = nearest_foot(grid.origin + grid.cell_size * cell, REACH * grid.cell_size, 0);
    float gap = foot.gap / grid.cell_size - SKIN;
    merged[slot] = vec4(solids[slot].xyz, min(gap, solids[slot].w));
    sites[slot] = gap < solids[slot].w ? foot.site : NO_SITE;
}
