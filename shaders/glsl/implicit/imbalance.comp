// One workgroup sums, over a block of vertices, the inertial and external forces that a step
// leaves over, and the inertia.
#version 450
#include "../ops/reduce.glsl"

readonly buffer Loads { vec4 loads[]; };
readonly buffer Displacement { vec4 displacement[]; };

vec4 term(uint vertex) {
    vec4 load = loads[vertex];
    return vec4(load.xyz - load.w * displacement[vertex].xyz, load.w);
}
