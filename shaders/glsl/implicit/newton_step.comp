// One invocation moves a vertex along Newton's direction.
#version 450
#include <passflow/each.glsl>
#include "line_search.glsl"

readonly buffer Direction { vec4 direction[]; };
buffer Displacement { vec4 displacement[]; };

void each(uint vertex) {
    displacement[vertex] += search.found * direction[vertex];
}
