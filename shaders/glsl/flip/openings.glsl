// What a solid leaves open of a cell, from its distances at the corners, after Batty, Bertails and Bridson (2007).
#include "walls.glsl"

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
float room_beside(ivec3 cell, vec4 solid) {
    vec3 slope = abs(solid.xyz), low = max(vec3(cell) - 1, 0), high = min(vec3(cell) + 2, grid.extent);
    vec3 main = slope.y >= max(slope.x, slope.z) ? vec3(0, 1, 0) : slope.x >= slope.z ? vec3(1, 0, 0) : vec3(0, 0, 1);
    if (dot(main, solid.xyz) >= 0) low = mix(low, clamp(cell + 0.5 - solid.w, low, high), main);
    else high = mix(high, clamp(cell + 0.5 + solid.w, low, high), main);
    vec3 room = integral_above(cell, high) - integral_above(cell + 1, high)
        - integral_above(cell, low) + integral_above(cell + 1, low);
    return max(room.x * room.y * room.z, LEAST_SHARE);
}

// The corners come in the rows of the cell's low face along z, and then of its high one.
vec3 low_shares(vec4 low, vec4 high) {
    return vec3(open_share(vec4(low.xz, high.xz)), open_share(vec4(low.xy, high.xy)), open_share(low));
}

vec3 high_shares(vec4 low, vec4 high) {
    return vec3(open_share(vec4(low.yw, high.yw)), open_share(vec4(low.zw, high.zw)), open_share(high));
}

float room_in(ivec3 cell, vec4 low, vec4 high) {
    bool has_room = grid_has(cell) && any(greaterThan(max(low, high), vec4(0)));
    return has_room ? room_beside(cell, interpolate(Stencil(uvec4(0), uvec4(0), vec3(0.5)), mat2x4(low, high))) : 0;
}
