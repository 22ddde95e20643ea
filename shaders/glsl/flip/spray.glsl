// A particle above the surface flies, since the grid's velocity there is only extended.

readonly buffer Distances { float distances[]; };

#define DISTANCE(slot) distances[slot]

// From 0 in the liquid to 1 in free flight.
float flight_at(vec3 place) {
    Stencil stencil = centre_stencil(place);
    return smoothstep(0.1, 0.6, interpolate(stencil, SAMPLES(stencil, DISTANCE)).w);
}
