// How far the projection moves a body, as a sum in fixed point.
#include <passflow/fixed_point.glsl>
#include "body.glsl"
#include "geometry.glsl"

// `pushers` counts the manifolds in the sum.
struct Shift { ivec3 linear; uint pushers; ivec3 angular; };

// In radians, and in the body's radii.
const float SHIFT_RANGE = 64;

float linear_range(Body body) {
    return SHIFT_RANGE * (length(geometries[body.geometry].half_sides) + geometries[body.geometry].rounding);
}

Motion motion_of(Shift shift, Body body) {
    return Motion(from_fixed(shift.linear, linear_range(body)), from_fixed(shift.angular, SHIFT_RANGE));
}
