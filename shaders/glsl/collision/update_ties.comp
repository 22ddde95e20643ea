// One invocation sets a tie's multiplier to the force that the linear solve predicts.
#version 450
#include <passflow/each.glsl>
#include "../contact/law.glsl"
#include "../implicit/line_search.glsl"
#include "link.glsl"

readonly buffer Levers { Lever levers[]; };
readonly buffer Values { vec4 values[]; };
readonly buffer Forces { vec4 forces[]; };
// On the held end, in N.
buffer Multipliers { vec4 multipliers[]; };

// Ties can ask for the impossible, as against pins. So each gives way as a spring this many times as stiff would.
const float MOST_FIRMNESS = 100;

void each(uint i) {
    Link link = links[i];
    Linearised part = Linearised(forces[link.held].xyz, mat3(link.stiffness));
    vec3 change = stretch_of(levers[i], AT_ENDS(values, link));
    multipliers[i].xyz = next_multiplier(multipliers[i].xyz, part, change, search.found) * (1 - 1 / MOST_FIRMNESS);
}
