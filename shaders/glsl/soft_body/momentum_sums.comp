// One workgroup sums, over a block of vertices, what projective dynamics steers by: whether the
// step goes downhill, and the squares of the correction, the step and the scale of errors.
#version 450
#include "../ops/reduce.glsl"
#include "../implicit/accuracy.glsl"
#include "slowness.glsl"

readonly buffer Positions { vec4 positions[]; };
readonly buffer Ahead { vec4 ahead[]; };
readonly buffer Correction { vec4 correction[]; };
readonly buffer Forces { vec4 forces[]; };
readonly buffer Displacement { vec4 displacement[]; };
layout(constant_id = 0) const float TOLERANCE = 1;

vec4 term(uint vertex) {
    vec4 next = ahead[vertex] + correction[vertex], stride = next - displacement[vertex];
    // The error is taken as slowness() corrections, so rounding in those grows with it.
    vec3 rounded = (positions[vertex].xyz - positions[0].xyz) * max(slowness() / 8, 1);
    return vec4(
        dot(forces[vertex], stride),
        dot(correction[vertex], correction[vertex]),
        dot(stride, stride),
        squared_scale(rounded, next.xyz, TOLERANCE));
}
