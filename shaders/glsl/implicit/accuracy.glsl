// What a step's error is measured against.
#include <passflow/float.glsl>

// An error within a few roundings of the places within the body counts as none, so a body at rest stops.
const float ROUNDINGS = 2;

// One vertex's share in the square of that measure.
float squared_scale(vec3 position, vec3 displacement, float tolerance) {
    vec3 rounding = position * (ROUNDINGS * FLOAT_EPSILON / tolerance);
    return dot(displacement, displacement) + dot(rounding, rounding);
}
