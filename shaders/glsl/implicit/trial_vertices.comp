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
readonly buffer Loads { vec4 loads[]; };
readonly buffer RowSums { float row_sums[]; };
#ifdef WEIGHTED
// As in `conditioning.comp`.
readonly buffer EnergyWeight { float energy_weight; };
#else
const float energy_weight = 0;
#endif

vec4 term(uint vertex) {
    vec3 d = direction[vertex].xyz, place = positions[vertex].xyz - positions[0].xyz;
    float work = dot(forces[vertex].xyz, d), squared_step = dot(d, d);
    // In a stiff body, a step that is too small to see can still release more energy than the body's motion has.
    if (energy_weight > 0 && squared_step > 4 * squared_scale(place, vec3(0), 1)) {
        squared_step += energy_weight * abs(work) / loads[vertex].w;
    }
    return vec4(
        work,
        dot(d, LOAD_BLOCK(row_sums, vertex) * d),
        squared_step,
        squared_scale(place, displacement[vertex].xyz + d, tolerance) + least_scale * least_scale);
}
