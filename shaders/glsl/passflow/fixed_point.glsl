// Sums that come out the same in any order. Scatter `to_fixed` values into an `int` buffer with
// atomicAdd, bound with `accumulate`, and read the total back with `from_fixed`.
//
// `range` is the largest magnitude that a total may reach; a power of two adds no rounding of its
// own. Each term is rounded to range / 2³⁰. Partial sums may pass the range if the total does not.
// A checked run fails if a term passes it, or a sum reaches twice the range and wraps.
#ifndef PASSFLOW_FIXED_POINT_GLSL
#define PASSFLOW_FIXED_POINT_GLSL
#include "../check/require.glsl"

const float FIXED_POINT_STEPS = 1 << 30;

int to_fixed(float value, float range) {
    PASSFLOW_REQUIRE(abs(value) <= range, "a term overflowed the range of its fixed-point sum");
    return int(roundEven(clamp(value / range, -1, 1) * FIXED_POINT_STEPS));
}

ivec3 to_fixed(vec3 value, float range) {
    return ivec3(to_fixed(value.x, range), to_fixed(value.y, range), to_fixed(value.z, range));
}

float from_fixed(int total, float range) {
    return total * (range / FIXED_POINT_STEPS);
}

vec3 from_fixed(ivec3 total, float range) {
    return total * (range / FIXED_POINT_STEPS);
}

#endif
