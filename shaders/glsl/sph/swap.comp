// One invocation lets two particles that have chosen each other change places.
#version 450
#include <passflow/each.glsl>

readonly buffer Choices { uint choices[]; };
buffer Positions { vec4 positions[]; };

void each(uint i) {
    uint other = choices[i] - 1;
    if (choices[i] <= i || choices[other] != i + 1) return;
    vec3 own = positions[i].xyz;
    positions[i].xyz = positions[other].xyz, positions[other].xyz = own;
}
