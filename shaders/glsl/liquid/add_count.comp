// One invocation adds a liquid's particles to those of a mixture.
#version 450
#include <passflow/each.glsl>

readonly buffer Count { uint count; };
buffer Total { uint total; };

void each(uint) {
    total += count;
}
