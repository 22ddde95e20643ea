// One invocation finds how a tie resists a motion of its ends.
#version 450
#include <passflow/each.glsl>
#include "link.glsl"

readonly buffer Levers { Lever levers[]; };
readonly buffer Values { vec4 values[]; };
writeonly buffer Results { vec4 results[]; };

void each(uint i) {
    Link link = links[i];
    mat4x3 forces = forces_of(levers[i], link.stiffness * stretch_of(levers[i], AT_ENDS(values, link)));
    for (int k = 0; k < 4; k++) results[ends_of(link)[k]] = vec4(forces[k], 0);
}
