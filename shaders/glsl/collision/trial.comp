// One invocation finds the rise in a spring's energy, less its linear part, at each trial length.
#version 450
#include <passflow/each.glsl>
#include "../implicit/line_search.glsl"
#include "spring.glsl"

readonly buffer Pairs { Pair pairs[]; };
readonly buffer Pressed { uint pressed[]; };
readonly buffer Springs { Spring springs[]; };
readonly buffer Changes { vec4 changes[]; };
writeonly buffer Results { vec4 results[]; };

// Friction's spring gives way beyond `limit`.
float friction_energy(float stretch, float limit) {
    return stretch < limit ? stretch * stretch / 2 : limit * (stretch - limit / 2);
}

void each(uint i) {
    uint index = pressed[i];
    Pair pair = pairs[index];
    Spring spring = springs[index];
    vec3 change = RELATIVE(changes, pair);
    float opening = dot(pair.normal, change), limit = pair.friction * spring.depth;
    vec3 slip = change - opening * pair.normal;
    vec4 lengths = trial_lengths(), relief = lengths * opening, pressing = min(relief, spring.depth);
    vec4 rises = pressing * pressing / 2 + spring.depth * (relief - pressing);
    for (int trial = 0; trial < 4; trial++) {
        vec3 moved = lengths[trial] * slip;
        float rise = friction_energy(length(spring.stretch + moved), limit) - friction_energy(length(spring.stretch), limit);
        rises[trial] += clamp(rise - spring.held * dot(spring.stretch, moved), 0, dot(moved, moved) / 2);
    }
    results[index] = spring.stiffness * rises;
}
