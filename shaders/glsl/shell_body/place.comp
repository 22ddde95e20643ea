// One invocation finds where a particle has got to, so that its neighbours need read only that.
#version 450
#include <passflow/each.glsl>

readonly buffer Positions { vec4 positions[]; };
readonly buffer Displacement { vec4 displacement[]; };
writeonly buffer Placed { vec4 placed[]; };

void each(uint particle) {
    placed[particle] = positions[particle] + displacement[particle];
}
