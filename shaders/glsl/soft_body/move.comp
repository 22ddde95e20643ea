// One invocation ends a step for a vertex.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Displacement { vec4 displacement[]; };
buffer Positions { vec4 positions[]; };
writeonly buffer Velocities { vec4 velocities[]; };

void each(uint vertex) {
    positions[vertex].xyz += displacement[vertex].xyz;
    velocities[vertex] = vec4(displacement[vertex].xyz / clock.step, 0);
}
