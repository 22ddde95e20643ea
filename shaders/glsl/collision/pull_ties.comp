// One invocation finds a tie's force on its ends, once those have moved by their values.
#version 450
#include <passflow/each.glsl>
#include "link.glsl"

readonly buffer Places { vec4 places[]; };
readonly buffer Values { vec4 values[]; };
readonly buffer Multipliers { vec4 multipliers[]; };
writeonly buffer Levers { Lever levers[]; };
writeonly buffer Results { vec4 results[]; };

void each(uint i) {
    Link link = links[i];
    mat4x3 starts = AT_ENDS(places, link), moves = AT_ENDS(values, link);
    Lever lever = lever_of(link, starts[2] + moves[2], starts[3] + moves[3]);
    precise vec3 gap = (starts[0] - starts[1] - lever.arm) + (moves[0] - moves[1]);
    mat4x3 forces = forces_of(lever, multipliers[i].xyz - link.stiffness * gap);
    levers[i] = lever;
    for (int k = 0; k < 4; k++) results[ends_of(link)[k]] = vec4(forces[k], 0);
}
