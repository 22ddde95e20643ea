// An SPH liquid's own coordinates: particle spacings, from the low corner of its domain.
#ifndef SPACE_GLSL
#define SPACE_GLSL

uniform Space {
    vec3 origin;
    float spacing;
    vec3 extent;
    // The samples from this index on are solid ghosts.
    uint capacity;
} space;

// What a particle keeps from any solid. Nearer to its own image, the kernel would hardly push it off.
const float CLEARANCE = 0.35;

vec3 to_space(vec3 point) {
    return (point - space.origin) / space.spacing;
}

vec3 within_walls(vec3 point) {
    return clamp(point, vec3(CLEARANCE), space.extent - CLEARANCE);
}

// On each axis, `walls` is 0 for none, 1 for the low one and 2 for the high one.
vec3 mirror_of(uvec3 walls) {
    return 1 - 2 * vec3(min(walls, 1));
}

vec3 image_of(vec3 point, uvec3 walls) {
    return point * mirror_of(walls) + 2 * space.extent * vec3(walls >> 1);
}

// The walls within `reach` of a point, as a range from -1 for the low one to 1 for the high one.
ivec3 first_side(vec3 point, float reach) {
    return -ivec3(lessThan(point, vec3(reach)));
}

ivec3 last_side(vec3 point, float reach) {
    return ivec3(lessThan(space.extent - point, vec3(reach)));
}

uvec3 walls_on(ivec3 sides) {
    return uvec3(abs(sides) + max(sides, 0));
}

// Runs the next statement for no walls, and for each set of walls that are within reach of a point.
#define FOR_WALLS(sides, point, reach) \
    for (ivec3 first = first_side(point, reach), last = last_side(point, reach), sides = first; sides.z <= last.z; sides = next_sides(sides, first, last))

ivec3 next_sides(ivec3 sides, ivec3 first, ivec3 last) {
    if (sides.x < last.x) return sides + ivec3(1, 0, 0);
    return sides.y < last.y ? ivec3(first.x, sides.y + 1, sides.z) : ivec3(first.xy, sides.z + 1);
}

#endif
