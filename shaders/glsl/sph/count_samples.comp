// One invocation counts the particles and the solid ghosts.
#version 450
#include <passflow/each.glsl>

readonly buffer Count { uint count; };
writeonly buffer SampleCount { uint sample_count; };
layout(push_constant) uniform Constants { uint ghosts; };

void each(uint) {
    sample_count = count + ghosts;
}
