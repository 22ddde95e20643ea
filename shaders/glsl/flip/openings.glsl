// What a solid leaves open of a cell, from its distances at the corners, after Batty, Bertails and Bridson (2007).
#include "taken.glsl"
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

// The integral, over the domain, of the kernels of the cells from `cell` up.
vec3 integral_above(ivec3 cell) {
    vec3 past = grid.extent - cell + 0.5, rising = clamp(past, 0, 1);
    vec3 integral = mix(rising * rising / 2 + max(past - 1, 0), grid.extent, equal(cell, ivec3(0)));
    return integral * vec3(lessThan(cell, grid.cells));
}

// What `splat.comp` would give a cell if the whole domain were liquid.
float room_within_walls(ivec3 cell) {
    vec3 room = integral_above(cell) - integral_above(cell + 1);
    return room.x * room.y * room.z;
}

// The corners come in the rows of the cell's low face along z, and then of its high one.
vec3 low_shares(vec4 low, vec4 high) {
    return vec3(open_share(vec4(low.xz, high.xz)), open_share(vec4(low.xy, high.xy)), open_share(low));
}

vec3 high_shares(vec4 low, vec4 high) {
    return vec3(open_share(vec4(low.yw, high.yw)), open_share(vec4(low.zw, high.zw)), open_share(high));
}

// Which of the low faces, and which of the high ones, no thin solid closes. The kernel declares `taken`.
#define LOW_UNCLOSED(slot) not_closed(taken[slot][CLOSED])
#define HIGH_UNCLOSED(cell) vec3( \
    LOW_UNCLOSED(grid_slot(cell + AXES[0])).x, LOW_UNCLOSED(grid_slot(cell + AXES[1])).y, LOW_UNCLOSED(grid_slot(cell + AXES[2])).z)
