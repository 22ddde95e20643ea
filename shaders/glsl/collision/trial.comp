// One workgroup sums, over a block of pairs, the rise in their energy at each trial length, less its
// linear part. Those that do not press yet count too, or they would let go and come back for ever.
#version 450
#include "../implicit/line_search.glsl"
#include "../ops/reduce.glsl"
#include "make_spring.glsl"
#include "rises.glsl"

readonly buffer Pairs { Pair pairs[]; };
readonly buffer PairCount { uint pair_count; };
readonly buffer Changes { vec4 changes[]; };

vec4 term(uint index) {
    if (index >= pair_count || pairs[index].gap == FAR) return vec4(0);
    Pair pair = pairs[index];
    if (!is_in_solve(pair)) return vec4(0);
    return rises_of(spring_of(pair), pair.normal, RELATIVE(changes, pair));
}
