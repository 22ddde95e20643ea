// One invocation ends a particle's substep, and opens the next with where it would coast to.
#version 450
#include <passflow/each.glsl>

buffer Positions { vec4 positions[]; };
// With the inverse mass in `w`.
buffer Displacement { vec4 displacement[]; };
// How far gravity takes a free particle in a substep, in m.
layout(push_constant) uniform Constants { float drop; };

void each(uint i) {
    vec4 moved = displacement[i];
    positions[i].xyz += moved.xyz;
    displacement[i].y = moved.w > 0 ? moved.y - drop : 0;
}
