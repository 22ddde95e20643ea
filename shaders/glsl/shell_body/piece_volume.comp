// One invocation sums, over some outer vertices of one piece, its volume and how easily that changes.
#version 450
#include "../ops/segments.glsl"

// For each particle, its piece and that piece's first vertex.
readonly buffer Labels { uvec2 labels[]; };
readonly buffer Gradients { vec4 gradients[]; };
readonly buffer Placed { vec4 placed[]; };
readonly buffer Displacement { vec4 displacement[]; };

vec4 term(uint vertex) {
    vec3 gradient = gradients[vertex].xyz, arm = (placed[vertex] - placed[labels[vertex].y]).xyz;
    return vec4(dot(gradient, arm) / 3, displacement[vertex].w * dot(gradient, gradient), 0, 0);
}
