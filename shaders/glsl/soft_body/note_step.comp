// One invocation flags the matrix as changed if the inertia has, as it does with the step's length.
#version 450
#include <passflow/each.glsl>

readonly buffer Loads { vec4 loads[]; };
buffer MatrixInertia { float matrix_inertia; };
writeonly buffer Changed { uint changed; };
// One that is not pinned.
layout(push_constant) uniform Constants { uint vertex; };

void each(uint) {
    changed = uint(matrix_inertia != loads[vertex].w || matrix_inertia == 0);
    matrix_inertia = loads[vertex].w;
}
