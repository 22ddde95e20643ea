// One invocation finds the open share of a slot's faces, and the room in its cell:
// what `splat.comp` would give it if all open space were liquid.
#version 450
#include <passflow/each_slot.glsl>
#include "openings.glsl"

readonly buffer Solids { vec4 solids[]; };
readonly buffer Taken { int taken[][3]; };
writeonly buffer Openings { vec4 openings[]; };
// The colliders' velocities through the faces, and in w the rate at which they take up the cell.
writeonly buffer SolidFlow { vec4 solid_flow[]; };

#define CORNER(x, y, z) solids[grid_slot(cell + ivec3(x, y, z))]

void each(ivec3 cell, uint slot) {
    mat4 low = transpose(mat4(CORNER(0, 0, 0), CORNER(1, 0, 0), CORNER(0, 1, 0), CORNER(1, 1, 0)));
    mat4 high = transpose(mat4(CORNER(0, 0, 1), CORNER(1, 0, 1), CORNER(0, 1, 1), CORNER(1, 1, 1)));
    vec3 shares = low_shares(low[3], high[3]) * LOW_UNCLOSED(slot), far_shares = high_shares(low[3], high[3]) * HIGH_UNCLOSED(cell);
    float room = max(room_within_walls(cell) - from_fixed(taken[slot][ROOM], TAKEN_RANGE), LEAST_SHARE);
    openings[slot] = vec4(shares * within_walls(cell), grid_has(cell) && shares + far_shares != vec3(0) ? room : 0);

    vec3 flow = vec4(0.25) * mat3x4(vec4(low[0].xz, high[0].xz), vec4(low[1].xy, high[1].xy), low[2]);
    vec3 far_flow = vec4(0.25) * mat3x4(vec4(low[0].yw, high[0].yw), vec4(low[1].zw, high[1].zw), high[2]);
    // A collider may come in through a wall, so the faces on walls count too.
    vec3 sides = clamp(grid.extent - cell, 0, 1);
    float intake = dot(sides.yzx * sides.zxy, (1 - shares) * flow - (1 - far_shares) * far_flow);
    solid_flow[slot] = vec4(flow * vec3(greaterThan(within_walls(cell), vec3(0))), intake);
}
