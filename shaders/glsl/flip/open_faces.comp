// One invocation finds the open share of a slot's faces, after Batty, Bertails and Bridson (2007),
// and the room in its cell: what `splat.comp` would give it if all open space were liquid.
#version 450
#include <passflow/each_slot.glsl>
#include "walls.glsl"

readonly buffer Solids { vec4 solids[]; };
writeonly buffer Openings { vec4 openings[]; };
// The colliders' velocities through the faces, and in w the rate at which they take up the cell.
writeonly buffer SolidFlow { vec4 solid_flow[]; };

// Smaller shares are closed, and a cell that is not wholly solid has at least this much room.
const float LEAST_SHARE = 0.02;

// The share of a triangle in which a linear function is positive.
float open_share(vec3 corners) {
    float low = min(corners.x, min(corners.y, corners.z)), high = max(corners.x, max(corners.y, corners.z));
    float middle = clamp(corners.x + corners.y + corners.z - low - high, low, high);
    if (low >= 0 || high <= 0) return float(high > 0);
    return middle <= 0 ? high * high / ((high - low) * (high - middle)) : 1 - low * low / ((high - low) * (middle - low));
}

// The same for a square, whose corners come in two rows.
float open_share(vec4 corners) {
    float centre = dot(corners, vec4(0.25));
    float share = (open_share(vec3(corners.xy, centre)) + open_share(vec3(corners.zw, centre))
        + open_share(vec3(corners.xz, centre)) + open_share(vec3(corners.yw, centre))) / 4;
    return share < LEAST_SHARE ? 0 : share;
}

// The integral, from the low wall to `end`, of the kernels of the cells from `cell` up.
vec3 integral_above(ivec3 cell, vec3 end) {
    vec3 past = end - cell + 0.5, rising = clamp(past, 0, 1);
    vec3 integral = mix(rising * rising / 2 + max(past - 1, 0), end, equal(cell, ivec3(0)));
    return integral * vec3(lessThan(cell, grid.cells));
}

// A collider counts as a wall across its main axis, so one that lies on a wall takes no more room.
float room_in(ivec3 cell, vec4 solid) {
    vec3 slope = abs(solid.xyz), low = max(vec3(cell) - 1, 0), high = min(vec3(cell) + 2, grid.extent);
    vec3 main = slope.y >= max(slope.x, slope.z) ? vec3(0, 1, 0) : slope.x >= slope.z ? vec3(1, 0, 0) : vec3(0, 0, 1);
    if (dot(main, solid.xyz) >= 0) low = mix(low, clamp(cell + 0.5 - solid.w, low, high), main);
    else high = mix(high, clamp(cell + 0.5 + solid.w, low, high), main);
    vec3 room = integral_above(cell, high) - integral_above(cell + 1, high)
        - integral_above(cell, low) + integral_above(cell + 1, low);
    return max(room.x * room.y * room.z, LEAST_SHARE);
}

#define CORNER(x, y, z) solids[grid_slot(cell + ivec3(x, y, z))]

void each(ivec3 cell, uint slot) {
    mat4 low = transpose(mat4(CORNER(0, 0, 0), CORNER(1, 0, 0), CORNER(0, 1, 0), CORNER(1, 1, 0)));
    mat4 high = transpose(mat4(CORNER(0, 0, 1), CORNER(1, 0, 1), CORNER(0, 1, 1), CORNER(1, 1, 1)));
    vec3 shares = vec3(open_share(vec4(low[3].xz, high[3].xz)), open_share(vec4(low[3].xy, high[3].xy)), open_share(low[3]));
    bool has_room = grid_has(cell) && any(greaterThan(max(low[3], high[3]), vec4(0)));
    vec4 solid = interpolate(Stencil(uvec4(0), uvec4(0), vec3(0.5)), mat2x4(low[3], high[3]));
    openings[slot] = vec4(shares * within_walls(cell), has_room ? room_in(cell, solid) : 0);

    vec3 flow = vec4(0.25) * mat3x4(vec4(low[0].xz, high[0].xz), vec4(low[1].xy, high[1].xy), low[2]);
    vec3 far_flow = vec4(0.25) * mat3x4(vec4(low[0].yw, high[0].yw), vec4(low[1].zw, high[1].zw), high[2]);
    vec3 far_shares = vec3(open_share(vec4(low[3].yw, high[3].yw)), open_share(vec4(low[3].zw, high[3].zw)), open_share(high[3]));
    // A collider may come in through a wall, so the faces on walls count too.
    vec3 sides = clamp(grid.extent - cell, 0, 1);
    float intake = dot(sides.yzx * sides.zxy, (1 - shares) * flow - (1 - far_shares) * far_flow);
    solid_flow[slot] = vec4(flow * vec3(greaterThan(within_walls(cell), vec3(0))), intake);
}
