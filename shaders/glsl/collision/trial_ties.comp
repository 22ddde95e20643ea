// One workgroup sums, over a block of ties, their energy at each trial length, less its linear part.
#version 450
#include "../implicit/line_search.glsl"
#include "../ops/reduce.glsl"
#include "link.glsl"

readonly buffer Levers { Lever levers[]; };
readonly buffer Values { vec4 values[]; };

vec4 term(uint i) {
    vec3 change = stretch_of(levers[i], AT_ENDS(values, links[i]));
    return links[i].stiffness / 2 * dot(change, change) * trial_lengths() * trial_lengths();
}
