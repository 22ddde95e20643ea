// One invocation finds where a sample is, for the grid to sort.
#version 450
#include <passflow/each.glsl>
#include "samples.glsl"

writeonly buffer Points { vec4 points[]; };

void each(uint index) {
    vec3 velocity;
    points[index] = sample_of(index, velocity);
}
