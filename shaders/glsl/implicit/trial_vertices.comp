// One workgroup sums, over a block of vertices, the `VertexSums` of `vertex_sums.glsl`.
#version 450
#include "../linear/block.glsl"
#define CONSTANTS float tolerance; float least_scale;
#include "../ops/reduce.glsl"
#include "accuracy.glsl"

readonly buffer Positions { vec4 positions[]; };
readonly buffer Displacement { vec4 displacement[]; };
readonly buffer Direction { vec4 direction[]; };
readonly buffer Forces { vec4 forces[]; };
readonly buffer RowSums { float row_sums[]; };

vec4 term(uint vertex) {
    vec3 d = direction[vertex].xyz;
    return vec4(
        dot(forces[vertex].xyz, d),
        dot(d, LOAD_BLOCK(row_sums, vertex) * d),
        dot(d, d),
        squared_scale(positions[vertex].xyz - positions[0].xyz, displacement[vertex].xyz + d, tolerance) + least_scale * least_scale);
}
