// One invocation takes what the coupled solids close from what the colliders leave open of a slot.
// One field of distances for both would hide any gap between them that is narrower than a cell.
#version 450
#include <passflow/each_slot.glsl>
#include "faces.glsl"
#include "openings.glsl"

// As in `sample_movers.comp`.
readonly buffer Merged { vec4 merged[]; };
readonly buffer Unmoved { vec4 unmoved[]; };
readonly buffer Taken { int taken[][3]; };
writeonly buffer Openings { vec4 openings[]; };

// In cells: a solid this far from a corner takes nothing.
const float FAR = 2.7;

#define CORNER(x_, y, z) merged[grid_slot(cell + ivec3(x_, y, z))].x

vec3 left_of(vec3 unmoved, vec3 shares, vec3 within) {
    vec3 left = unmoved - (1 - shares) * within;
    return left * vec3(greaterThanEqual(left, min(unmoved, LEAST_SHARE)));
}

void each(ivec3 cell, uint slot) {
    vec4 low = vec4(CORNER(0, 0, 0), CORNER(1, 0, 0), CORNER(0, 1, 0), CORNER(1, 1, 0));
    vec4 high = vec4(CORNER(0, 0, 1), CORNER(1, 0, 1), CORNER(0, 1, 1), CORNER(1, 1, 1));
    vec4 open = unmoved[slot];
    ivec2 own = ivec2(taken[slot][ROOM], taken[slot][CLOSED]);
    if (min(min(low.x, high.w), min(low.w, high.x)) < FAR || own != ivec2(0)) {
        vec3 far_within = vec3(within_walls(cell + AXES[0]).x, within_walls(cell + AXES[1]).y, within_walls(cell + AXES[2]).z);
        vec3 far = left_of(ACROSS(unmoved, cell, 1), high_shares(low, high) * HIGH_UNCLOSED(cell), far_within);
        open.xyz = left_of(open.xyz, low_shares(low, high) * LOW_UNCLOSED(slot), within_walls(cell));
        open.w = open.w > 0 && open.xyz + far != vec3(0) ? max(open.w - from_fixed(own.x, TAKEN_RANGE), LEAST_SHARE) : 0;
    }
    openings[slot] = open;
}
