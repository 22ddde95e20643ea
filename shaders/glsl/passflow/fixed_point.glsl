// Sums that come out the same in any order. Scatter `to_fixed` values into an `int` buffer with
// atomicAdd, bound with `accumulate`, and read the total back with `from_fixed`.
//
// `range` is the largest magnitude that a total may reach; a power of two adds no rounding of its
// own. Each term is rounded to range / 2³⁰. Partial sums may pass the range if the total does not.
#ifndef PASSFLOW_FIXED_POINT_GLSL
#define PASSFLOW_FIXED_POINT_GLSL

const float FIXED_POINT_STEPS = 1 << 30;

int to_fixed(float value, float range) {
    return int(roundEven(clamp(value / range, -1, 1) * FIXED_POINT_STEPS));
}

ivec3 to_fixed(vec3 value, float range) {
    return ivec3(roundEven(clamp(value / range, -1, 1) * FIXED_POINT_STEPS));
}

float from_fixed(int total, float range) {
    return total * (range / FIXED_POINT_STEPS);
}

vec3 from_fixed(ivec3 total, float range) {
    return total * (range / FIXED_POINT_STEPS);
}

#endif
