// One workgroup sums, over a block of pairs, the rise in their energy at each trial length, less its
// linear part. Those that do not press yet count too, or they would let go and come back for ever.
#version 450
#include "../implicit/line_search.glsl"
#include "../ops/reduce.glsl"
#include "make_spring.glsl"

readonly buffer Pairs { Pair pairs[]; };
readonly buffer PairCount { uint pair_count; };
readonly buffer Changes { vec4 changes[]; };

// Friction's spring gives way beyond `limit`.
float friction_energy(float stretch, float limit) {
    return stretch < limit ? stretch * stretch / 2 : limit * (stretch - limit / 2);
}

vec4 term(uint index) {
    if (index >= pair_count || pairs[index].gap == FAR) return vec4(0);
    Pair pair = pairs[index];
    if (!moves_kind(pair.nodes, pair.weights, 1)) return vec4(0);
    Spring spring = spring_of(pair);
    vec3 change = RELATIVE(changes, pair);
    float opening = dot(pair.normal, change), depth = max(spring.depth, 0);
    vec3 slip = change - opening * pair.normal;
    vec4 lengths = trial_lengths(), deepening = max(spring.depth - lengths * opening, 0) - depth;
    vec4 rises = deepening * deepening / 2 + depth * max(lengths * opening - depth, 0);
    float before = friction_energy(length(spring.stretch), spring.limit);
    for (int trial = 0; trial < 4; trial++) {
        vec3 moved = lengths[trial] * slip;
        float rise = friction_energy(length(spring.stretch + moved), spring.limit) - before;
        rises[trial] += clamp(rise - spring.held * dot(spring.stretch, moved), 0, dot(moved, moved) / 2);
    }
    return spring.stiffness * rises;
}
