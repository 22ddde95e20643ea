// One invocation puts its own index into the list, if it is to be kept.
#version 450
#include <passflow/each.glsl>

readonly buffer Keep { uint keep[]; };
readonly buffer Places { uint places[]; };
writeonly buffer Indices { uint indices[]; };

void each(uint i) {
    if (keep[i] != 0) indices[places[i]] = i;
}
