// One workgroup sums, over a block of vertices, the energy of a correction's springs at each trial
// length, less its linear part.
#version 450
#include "../implicit/line_search.glsl"
#include "../ops/reduce.glsl"

readonly buffer Loads { vec4 loads[]; };
readonly buffer Direction { vec4 direction[]; };
// With its inertia and its edges.
readonly buffer Product { vec4 product[]; };

vec4 term(uint vertex) {
    vec3 d = direction[vertex].xyz;
    return 0.5 * dot(d, product[vertex].xyz - loads[vertex].w * d) * trial_lengths() * trial_lengths();
}
