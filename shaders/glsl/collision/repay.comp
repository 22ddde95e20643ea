// One invocation gives a position-based vertex its part in an implicit step: its inertia, and a
// load that takes back what the stand-ins for implicit bodies gave it.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer FreeMasses { float free_masses[]; };
readonly buffer Borrowed { vec4 borrowed[]; };
writeonly buffer Loads { vec4 loads[]; };
layout(push_constant) uniform Constants { float substeps; };

void each(uint vertex) {
    loads[vertex] = vec4(-borrowed[vertex].xyz * substeps, 1) * (free_masses[vertex] / (clock.step * clock.step));
}
