// A particle above the surface flies, since the grid's velocity there is only extended.
#include "thin.glsl"

readonly buffer Distances { float distances[]; };
// Empty if no solid is thin.
readonly buffer Sides { vec4 sides[]; };

#define DEPTH(slot) (1 - distances[slot])

// From 0 in the liquid to 1 in free flight, for the particle `i` at this `place`.
float flight_at(uint i, vec3 place) {
    Stencil stencil = centre_stencil(place);
    mat2x4 weights = stencil_weights(stencil), depths = SAMPLES(stencil, DEPTH);
    if (sides.length() > 0) {
        vec3 first = clamp(place, vec3(0.5), grid.cells - 0.5) - stencil.share;
        weights = seen_from(sides[i] / vec4(1, 1, 1, grid.cell_size), first - place, weights);
    }
    return smoothstep(0.1, 0.6, 1 - dot(weights[0], depths[0]) - dot(weights[1], depths[1]));
}
