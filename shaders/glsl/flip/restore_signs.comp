// One invocation gives a swept magnitude the sign that its cell had.
#version 450
#include <passflow/each_slot.glsl>

readonly buffer Magnitudes { float magnitudes[]; };
buffer Distances { float distances[]; };

void each(ivec3, uint slot) {
    distances[slot] = distances[slot] < 0 ? -abs(magnitudes[slot]) : abs(magnitudes[slot]);
}
