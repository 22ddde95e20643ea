// A body together with all that it carries, taken as one rigid thing.
#include "body.glsl"

struct Load {
    // From the body's centre to that of the whole mass.
    vec3 centre;
    float mass;
    // Of the inertia about there.
    vec3 diagonal;
    // The upward impulse that it gets from its supports.
    float lift;
    vec3 off_diagonal;
    // 1 if it has so far lain flat and still on one body.
    uint is_seated;
    // From the body's centre to where the lift acts.
    vec3 foot;
};

mat3 inertia_of(Load load) {
    return symmetric_matrix(load.diagonal, load.off_diagonal);
}

Mobility mobility_of(Load load) {
    return Mobility(1 / load.mass, inverse_of_inertia(inertia_of(load)), load.centre);
}

Load load_of(Body body) {
    mat3 inertia = inverse_of_inertia(symmetric_matrix(body.diagonal, body.off_diagonal));
    return Load(vec3(0), 1 / body.inverse_mass, diagonal_of(inertia), 0, off_diagonal_of(inertia), 0, vec3(0));
}

// Adds a `share` of the `other` load, with its mass centred at `centre`.
void join(inout Load load, Load other, float share, vec3 centre) {
    float added = share * other.mass, part = added / (load.mass + added);
    mat3 inertia = inertia_of(load) + share * inertia_of(other)
                 + part * load.mass * point_inertia(centre - load.centre);
    load.centre = mix(load.centre, centre, part), load.mass += added;
    load.diagonal = diagonal_of(inertia), load.off_diagonal = off_diagonal_of(inertia);
}
