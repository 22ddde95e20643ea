// One invocation shifts a particle before the first substep, and leaves its velocity.
#version 450
#include <passflow/each.glsl>
#include "confine.glsl"

readonly buffer Shifts { vec4 shifts[]; };
buffer Positions { vec4 positions[]; };

const float LONGEST = 0.2;

void each(uint i) {
    vec3 shift = shifts[i].xyz, velocity = vec3(0);
    vec3 position = positions[i].xyz + shift / max(length(shift) / (LONGEST * space.spacing), 1);
    confine(position, velocity, 0, 0);
    positions[i].xyz = position;
}
