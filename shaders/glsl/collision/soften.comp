// One invocation takes back firmness that a node no longer needs.
#version 450
#include <passflow/each.glsl>

// As in `carry_over.comp`.
readonly buffer Depths { float depths[]; };
buffer Firmness { float firmness[]; };

const float SHALLOW = 0.5;

void each(uint node) {
    firmness[node] *= clamp(depths[node] / SHALLOW, 0.3, 1);
}
