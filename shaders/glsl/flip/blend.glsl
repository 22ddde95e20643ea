// In a mixture: each cell's volume of liquid, then that weighted by each part of the particles' phases. Else it is empty.
#include "sums.glsl"

readonly buffer Blend { int blend[][3]; };

vec3 blend_in(uint slot) {
    return vec3(SUMS(blend[slot]));
}

// The mean phase of some such `sums`.
vec2 mean_phase(vec3 sums) {
    return sums.x > 64 ? sums.yz / sums.x : vec2(1);
}

vec2 phase_at_face(ivec3 cell, int axis) {
    return blend.length() > 0 ? mean_phase(blend_in(grid_slot(cell)) + blend_in(grid_slot(cell - AXES[axis]))) : vec2(1);
}
