// A spring's part in a line search. Include `line_search.glsl` and `spring.glsl` first.

// Friction's spring gives way beyond `limit`.
float friction_energy(float stretch, float limit) {
    return stretch < limit ? stretch * stretch / 2 : limit * (stretch - limit / 2);
}

// At each trial length of a `change`, the rise in its energy, less the linear part.
vec4 rises_of(Spring spring, vec3 normal, vec3 change) {
    float opening = dot(normal, change), depth = max(spring.depth, 0);
    vec3 slip = change - opening * normal;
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
