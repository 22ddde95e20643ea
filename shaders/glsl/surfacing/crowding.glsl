// How crowded the particles are around a place: 1 deep in the liquid, and a half at its surface.

readonly buffer Crowding { float crowding[]; };

#define CROWDING(slot) crowding[slot]

// With its gradient per cell in xyz.
vec4 crowding_at(vec3 place) {
    Stencil stencil = corner_stencil(place);
    return interpolate(stencil, SAMPLES(stencil, CROWDING));
}
