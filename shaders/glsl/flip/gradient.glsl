// The gradient of a solution across a slot's faces.
#include "../linear/grid/blocks.glsl"

readonly buffer Potential { float potential[]; };
// As in `assemble.comp`.
readonly buffer Mobilities { vec4 mobilities[]; };

float potential_at(ivec3 cell) {
    return potential[unknown_of(clamp(cell, ivec3(0), grid.cells - 1), (grid.cells + 1) / 2)];
}

vec3 rise_across(ivec3 cell) {
    return potential_at(cell) - vec3(potential_at(cell - AXES[0]), potential_at(cell - AXES[1]), potential_at(cell - AXES[2]));
}
