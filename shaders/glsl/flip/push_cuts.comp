// One invocation gives a solid the impulse of the pressure in a cut.
#version 450
#include <passflow/each.glsl>
#include <passflow/impulses.glsl>
#include "cut.glsl"

readonly buffer Cuts { Cut cuts[]; };
readonly buffer Potential { float potential[]; };
layout(push_constant) uniform Constants { float cell_mass; };

void each(uint i) {
    Cut cut = cuts[i];
    give_impulse(cut.site, centre_of(cut), -cut.area * (potential[unknown_of(cut)] * cell_mass));
}
