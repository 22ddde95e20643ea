// One invocation gives a position-based vertex its load in an implicit step: its inertia alone.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer FreeMasses { float free_masses[]; };
writeonly buffer Loads { vec4 loads[]; };

void each(uint vertex) {
    loads[vertex] = vec4(0, 0, 0, free_masses[vertex] / (clock.step * clock.step));
}
