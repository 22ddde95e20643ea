// The `main` of a kernel that runs over the places of the sorted samples, and skips all but particles.
#include <passflow/each.glsl>
#include "space.glsl"

// Each one's position, and in `w` its volume, which is zero if it takes no part.
readonly buffer Samples { vec4 samples[]; };

void each_particle(uint index, uint place);

void each(uint place) {
    uint index = grid_points[place].index;
    if (index < space.capacity && samples[place].w > 0) each_particle(index, place);
}
