// Signed distance fields of shapes centred on the origin. Each returns the outward unit normal
// in xyz, and in w the distance, which is negative inside.
#ifndef PASSFLOW_DISTANCE_GLSL
#define PASSFLOW_DISTANCE_GLSL

vec4 plane_distance(vec3 point, vec3 unit_normal) {
    return vec4(unit_normal, dot(point, unit_normal));
}

vec4 sphere_distance(vec3 point, float radius) {
    float from_centre = length(point);
    return vec4(from_centre > 1e-15 ? point / from_centre : vec3(0, 0, 1), from_centre - radius);
}

// The capsule's axis runs along y.
vec4 capsule_distance(vec3 point, float radius, float half_length) {
    return sphere_distance(point - vec3(0, clamp(point.y, -half_length, half_length), 0), radius);
}

vec4 box_distance(vec3 point, vec3 half_sides) {
    vec3 side = mix(vec3(1), vec3(-1), lessThan(point, vec3(0)));
    vec3 beyond = abs(point) - half_sides;
    float furthest = max(beyond.x, max(beyond.y, beyond.z));
    if (furthest > 1e-15) return sphere_distance(side * max(beyond, 0), 0);
    vec3 axis = beyond.y == furthest ? vec3(0, 1, 0) : beyond.x == furthest ? vec3(1, 0, 0) : vec3(0, 0, 1);
    return vec4(side * axis, furthest);
}

#endif
