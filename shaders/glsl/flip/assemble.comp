// One invocation finds how readily the pressure moves a slot's faces, and writes its cell's row of the matrix.
#version 450
#include <passflow/each_slot.glsl>
#include "blend.glsl"
#include "faces.glsl"
#include "surface.glsl"

// Zero for a face that is closed, or has no liquid beside it.
writeonly buffer Mobilities { vec4 mobilities[]; };
writeonly buffer Couplings { float couplings[]; };
// A trace of compressibility, which gives sealed liquid a pressure.
layout(push_constant) uniform Constants { float give; };

// Of the low face of a `cell` along an axis: one over the share of the way between two centres that lies in liquid,
// and over its density.
float mobility(ivec3 cell, int axis) {
    float own = distances[grid_slot(cell)], other = distances[grid_slot(cell - AXES[axis])], deep = min(own, other), shallow = max(own, other);
    if (deep >= 0 || openings[grid_slot(cell)][axis] == 0) return 0;
    return clamp(1 - shallow / min(deep, -1e-9), 1, 100) / phase_at_face(cell, axis).x;
}

void each(ivec3 cell, uint slot) {
    vec3 own = vec3(mobility(cell, 0), mobility(cell, 1), mobility(cell, 2));
    mobilities[slot] = vec4(own, 0);
    if (!has_unknown(cell)) return;
    vec3 low = vec3(0), high = vec3(0);
    float ground = 0;
    if (is_liquid(slot)) {
        vec3 next = vec3(mobility(cell + AXES[0], 0), mobility(cell + AXES[1], 1), mobility(cell + AXES[2], 2));
        vec3 below = distances_across(cell, -1), above = distances_across(cell, 1);
        vec3 to_below = openings[slot].xyz * own, to_above = ACROSS(openings, cell, 1) * next;
        low = to_below * vec3(lessThan(below, vec3(0))), high = to_above * vec3(lessThan(above, vec3(0)));
        bool is_enclosed = to_below + to_above == vec3(0);
        ground = dot(to_below - low, vec3(1)) + dot(to_above - high, vec3(1)) + (is_enclosed ? 0 : give);
    }
    uint unknown = unknown_of(cell, fine_blocks());
    SET_ROW(couplings, cell, unknown, ground, low, high)
}
