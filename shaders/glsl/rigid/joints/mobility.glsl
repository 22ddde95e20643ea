// Declare `nodes` first.

// It is never quite zero, since a contact may press where joints cannot give way.
Spatial link_mobility(uint link) {
    vec2 least = articulations[joints[link].articulation].least_mobility;
    return sum_of(nodes[link].mobility, Spatial(mat3(least.x), mat3(0), mat3(least.y)));
}
