// One invocation updates an element of the search direction.
#version 450
#include <passflow/each.glsl>
#include "cg.glsl"

readonly buffer State { CgState state; };
readonly buffer Alignment { float alignment; };
readonly buffer Preconditioned { Value preconditioned[]; };
buffer Direction { Value direction[]; };

void each(uint i) {
    direction[i] = preconditioned[i] + ratio(alignment, state.alignment) * direction[i];
}
