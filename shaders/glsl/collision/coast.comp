// One invocation finds how far a vertex would go in a step at its velocity.
#version 450
#include <passflow/each.glsl>
#include "../stepping/coast.glsl"

readonly buffer Velocities { vec4 velocities[]; };
writeonly buffer Displacement { vec4 displacement[]; };

void each(uint vertex) {
    displacement[vertex] = vec4(coast(vec3(0), velocities[vertex].xyz), 0);
}
