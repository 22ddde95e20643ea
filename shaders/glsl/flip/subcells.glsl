// What solids take of the eight half-sized cells around a slot's corner, and which of its faces thin ones close.
//
// Each subcell is splatted as a particle in its place would be, so a cell's room is just what still liquid gives it.
// Distances at the corners alone would round every edge off. The kernel defines `solid_at`.
#include "../coupling/thickness.glsl"
#include "../liquid/sides.glsl"
#include "taken.glsl"
#include "thin.glsl"

buffer Taken { int taken[][3]; };

// The normal of the nearest solid in the `mask` and the distance from it, up to `reach`. All in cells.
vec4 solid_at(vec3 place, float reach, uint mask);

// From a corner, a solid that is further than this is in no subcell.
const float SUBCELL_REACH = 0.7;

vec3 offset_of(int corner) {
    return (ivec3(corner) >> ivec3(0, 1, 2)) & 1;
}

// A box around `centre` that is cut off by the domain's walls.
struct Subcell { vec3 centre; vec3 sides; };

Subcell subcell_of(ivec3 corner, int which) {
    vec3 low = clamp(corner + offset_of(which) / 2 - 0.5, vec3(0), grid.extent), high = clamp(corner + offset_of(which) / 2, vec3(0), grid.extent);
    return Subcell((low + high) / 2, high - low);
}

float open_share(Subcell subcell, vec4 solid) {
    return clamp(0.5 + solid.w / max(length(solid.xyz * subcell.sides), 1e-9), 0, 1);
}

// The weights of the eight cells around the `corner`, for a particle at `place` on this `side`.
mat2x4 weights_from(ivec3 corner, vec3 place, vec4 side) {
    Stencil stencil = Stencil(uvec4(0), uvec4(0), clamp(place, vec3(0.5), grid.cells - 0.5) - corner + 0.5);
    return seen_from(side, corner - 0.5 - place, stencil_weights(stencil));
}

// The same for what a thin solid leaves of a subcell, on either side.
mat2x4 weights_beside(ivec3 corner, Subcell subcell, vec4 thin) {
    if (thin.w >= THIN_REACH) thin = vec4(0, 0, 0, 1);
    mat2x4 weights = open_share(subcell, thin) * weights_from(corner, subcell.centre, thin);
    if (thin.w > 0.25) return weights;
    vec3 behind = -(thin.w + 0.25) * thin.xyz;
    vec4 far = solid_at(subcell.centre + behind, 1, THIN_SOLIDS);
    far.w -= dot(far.xyz, behind);
    return dot(far.xyz, thin.xyz) > -0.5 ? weights : weights + open_share(subcell, far) * weights_from(corner, subcell.centre, far);
}

// Takes from the shares of the subcells that are `open`, and returns what thick solids leave of them. `thick` and
// `thin` are the solids at the corner.
mat2x4 take_room(ivec3 corner, mat2x4 open, vec4 thick, vec4 thin) {
    if (thick.w >= SUBCELL_REACH && thin.w >= THIN_REACH + 0.45) return open;
    mat2x4 rooms = mat2x4(0), volumes = mat2x4(0);
    for (int which = 0; which < 8; which++) {
        Subcell subcell = subcell_of(corner, which);
        float size = subcell.sides.x * subcell.sides.y * subcell.sides.z, before = open[which / 4][which % 4];
        if (size * before == 0) continue;
        float left = abs(thick.w) < SUBCELL_REACH ? open_share(subcell, solid_at(subcell.centre, SUBCELL_REACH + 0.45, THICK_SOLIDS)) : float(thick.w > 0);
        float after = open[which / 4][which % 4] = max(before + left - 1, 0);
        mat2x4 whole = weights_from(corner, subcell.centre, vec4(0)), hidden = mat2x4(0);
        if (after > 0 && thin.w < THIN_REACH + 0.45) {
            vec4 plane = thin + vec4(0, 0, 0, dot(thin.xyz, subcell.centre - corner));
            hidden = size * after * (whole - weights_beside(corner, subcell, thin.w < SUBCELL_REACH ? solid_at(subcell.centre, THIN_REACH, THIN_SOLIDS) : plane));
        }
        rooms += size * (before - after) * whole + hidden, volumes += hidden;
        volumes[which / 4][which % 4] += size * (before - after);
    }
    for (int which = 0; which < 8; which++) {
        uint slot = grid_slot(corner - 1 + ivec3(offset_of(which)));
        atomicAdd(taken[slot][ROOM], to_fixed(rooms[which / 4][which % 4], TAKEN_RANGE));
        atomicAdd(taken[slot][VOLUME], to_fixed(volumes[which / 4][which % 4], TAKEN_RANGE));
    }
    return open;
}

// Closes each face across which a thin solid stands between the cells' centres, after Guendelman et al. (2005).
void close_faces(ivec3 cell, uint slot, vec4 thin) {
    if (thin.w > 1) return;
    for (int axis = 0; axis < 3; axis++) {
        for (float along = 0; ; ) {
            float gap = solid_at(cell + 0.5 - min(along, 1) * AXES[axis], 1.1, THIN_SOLIDS).w;
            if (gap < THIN_SKIN) atomicOr(taken[slot][CLOSED], 1 << axis);
            if (gap < THIN_SKIN || along + gap > 1 + THIN_SKIN) break;
            along += gap;
        }
    }
}
