// One invocation finds how fast a vertex of the outer layer swells the volume as it moves.
#version 450
#include <passflow/each.glsl>

// For each vertex, the far side of each triangle around it.
readonly buffer Starts { uint starts[]; };
readonly buffer FarSides { uvec2 far_sides[]; };
readonly buffer Placed { vec4 placed[]; };
writeonly buffer Gradients { vec4 gradients[]; };

void each(uint vertex) {
    vec3 here = placed[vertex].xyz, sum = vec3(0);
    for (uint at = starts[vertex], end = starts[vertex + 1]; at < end; at++) {
        sum += cross(placed[far_sides[at].x].xyz - here, placed[far_sides[at].y].xyz - here);
    }
    gradients[vertex] = vec4(sum / 6, 0);
}
