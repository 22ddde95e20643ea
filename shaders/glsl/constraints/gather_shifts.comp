// One invocation adds to a particle the shifts that a Jacobi sweep has found for it.
#version 450
#include <passflow/each.glsl>

readonly buffer Starts { uint starts[]; };
readonly buffer Uses { uint uses[]; };
readonly buffer Shifts { vec4 shifts[]; };
buffer Displacement { vec4 displacement[]; };

void each(uint particle) {
    vec3 sum = vec3(0);
    for (uint at = starts[particle], end = starts[particle + 1]; at < end; at++) sum += shifts[uses[at]].xyz;
    displacement[particle].xyz += sum;
}
