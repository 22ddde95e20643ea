// Declare `nodes` first.

// The share of a link's own mobility that it counts as having besides.
float own_share = 0;

// It is never zero or lost in rounding, since a contact may press where joints cannot give way.
Spatial link_mobility(uint link) {
    Spatial own = nodes[link].mobility;
    vec2 least = articulations[joints[link].articulation].least_mobility + 1e-6 * vec2(trace(own.linear), trace(own.angular));
    least += own_share * vec2(1 / nodes[link].mass, 3 / trace(nodes[link].moments));
    return sum_of(own, Spatial(mat3(least.x), mat3(0), mat3(least.y)));
}
