// The gradient of a solution across a slot's faces.
#include "surface.glsl"

readonly buffer Potential { float potential[]; };

float potential_at(ivec3 cell) {
    return potential[unknown_of(clamp(cell, ivec3(0), grid.cells - 1), fine_blocks())];
}

// Zero for a face that is closed, or has no liquid beside it.
vec3 face_steepness(ivec3 cell, uint slot) {
    return steepness(distances[slot], distances_across(cell, -1)) * sign(openings[slot].xyz);
}

vec3 rise_across(ivec3 cell) {
    return potential_at(cell) - vec3(potential_at(cell - AXES[0]), potential_at(cell - AXES[1]), potential_at(cell - AXES[2]));
}
