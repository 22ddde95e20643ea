// One invocation finds the load that would ease a particle's density, before the first substep.
#version 450
#include "sorted.glsl"
#include "loads.glsl"

readonly buffer Sums { vec2 sums[]; };
writeonly buffer Loads { float loads[]; };
buffer Errors { float errors[]; };

// Less than this is left alone, so that a lattice stays as it is.
const float SLIGHT = 5e-4;

void each_particle(uint index, uint place) {
    float error = sums[place].x - 1;
    error = abs(error) < SLIGHT || (error < 0 && !CAN_PULL) ? 0 : error;
    loads[place] = 1.5 * correction(sums[place].y) * error, errors[place] = error;
}
