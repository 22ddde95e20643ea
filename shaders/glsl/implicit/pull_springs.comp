// One invocation takes from a vertex's forces the pull of its springs.
#version 450
#include <passflow/each.glsl>
#include "../linear/block.glsl"

readonly buffer Springs { float springs[]; };
readonly buffer Displacement { vec4 displacement[]; };
buffer Forces { vec4 forces[]; };

void each(uint vertex) {
    forces[vertex] -= times(LOAD_BLOCK(springs, vertex), displacement[vertex]);
}
