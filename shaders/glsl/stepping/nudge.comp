// One invocation shifts a vertex whose step has ended, and changes its velocity to match.
#version 450
#include <passflow/each.glsl>
#include "clock.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Shifts { vec4 shifts[]; };
buffer Positions { vec4 positions[]; };
buffer Velocities { vec4 velocities[]; };

void each(uint vertex) {
    positions[vertex].xyz += shifts[vertex].xyz;
    velocities[vertex].xyz += shifts[vertex].xyz / clock.step;
}
