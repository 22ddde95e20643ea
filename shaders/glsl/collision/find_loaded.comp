// One invocation sees whether particles push on a vertex.
#version 450
#include <passflow/each.glsl>

readonly buffer Loads { vec4 loads[]; };
buffer IsMixed { uint is_mixed; };

void each(uint vertex) {
    if (loads[vertex].xyz != vec3(0) && is_mixed == 0) atomicOr(is_mixed, 1);
}
