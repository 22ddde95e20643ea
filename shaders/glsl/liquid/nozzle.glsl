// An emitter pours layers of particles, one spacing apart.

struct Nozzle {
    vec3 velocity;
    float start;
    float stop;
    // Its layer, among the points of all.
    uint first_point;
    uint points;
    uint layers_poured;
    // The particles that it adds in this substep, and the first layer of those.
    uint batch;
    uint first_layer;
};

// How many particles have come and gone since the start.
struct Tally {
    uint emitted;
    uint drained;
    // Those that an emitter had no room for.
    uint withheld;
};
