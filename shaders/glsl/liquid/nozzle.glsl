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

// Its opening. The first two `axes` are its half sides, and the third is its direction.
struct Mouth { vec3 position; uint is_round; mat3x4 axes; };

// Whether a point is within half of this `margin` of the opening.
bool is_in_mouth(Mouth mouth, vec3 point, float margin) {
    mat3 axes = mat3(mouth.axes);
    vec2 sides = vec2(length(axes[0]), length(axes[1]));
    vec3 offset = (point - mouth.position) * axes / vec3(sides * (sides + margin / 2), margin / 2);
    return abs(offset.z) < 1 && (mouth.is_round != 0 ? length(offset.xy) : max(abs(offset.x), abs(offset.y))) < 1;
}

// How many particles have come and gone since the start.
struct Tally {
    uint emitted;
    uint drained;
    // Those that an emitter had no room for.
    uint withheld;
};
