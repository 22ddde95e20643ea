// One invocation copies what a particle holds into a mixture's buffer, or with `UNPACKS` back out of it.
#version 450
#include <passflow/each.glsl>

// The particles of the liquids before its own.
readonly buffer Offset { uint offset; };
readonly buffer From { uint from[]; };
buffer To { uint to[]; };
layout(push_constant) uniform Constants { uint words; };

void each(uint i) {
    for (uint word = 0; word < words; word++) {
#ifdef UNPACKS
        to[words * i + word] = from[words * (offset + i) + word];
#else
        // One element may stand for all of them.
        to[words * (offset + i) + word] = from[(words * i + word) % from.length()];
#endif
    }
}
