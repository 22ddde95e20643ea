// One invocation keeps a particle's compression and pressure.
#version 450
#include "sorted.glsl"

readonly buffer Sums { vec2 sums[]; };
readonly buffer Loads { float loads[]; };
writeonly buffer Compressions { float compressions[]; };
writeonly buffer Pressures { float pressures[]; };
layout(push_constant) uniform Constants { float rest_density; };

void each_particle(uint index, uint place) {
    float density = sums[place].x;
    compressions[index] = density - 1, pressures[index] = rest_density * density * density * loads[place];
}
