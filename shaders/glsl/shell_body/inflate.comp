// One invocation moves a particle with its outer vertex, so that its piece regains its volume.
#version 450
#include <passflow/each.glsl>

// As in `piece_volume.comp`.
readonly buffer Labels { uvec2 labels[]; };
readonly buffer Sums { vec4 sums[]; };
readonly buffer RestVolumes { float rest_volumes[]; };
readonly buffer Gradients { vec4 gradients[]; };
buffer Displacement { vec4 displacement[]; };

// The most of its volume that a piece regains at once. Far from rest the gradients mean little.
const float MOST_REGAINED = 0.02;

void each(uint particle) {
    uint vertex = particle % gradients.length(), piece = labels[vertex].x;
    float limit = MOST_REGAINED * abs(rest_volumes[piece]);
    float push = clamp(rest_volumes[piece] - sums[piece].x, -limit, limit) / max(sums[piece].y, 1e-30);
    displacement[particle].xyz += gradients[vertex].xyz * displacement[particle].w * push;
}
