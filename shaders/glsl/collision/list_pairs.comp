// One invocation lists the features that were chosen between two triangles, as far as there is room.
#version 450
#include <passflow/each.glsl>

readonly buffer Candidates { uvec2 candidates[]; };
readonly buffer Chosen { uint chosen[]; };
readonly buffer Starts { uint starts[]; };
writeonly buffer Listed { uvec2 listed[]; };

void each(uint i) {
    uint next = starts[i];
    for (uint left = chosen[i]; left != 0 && next < listed.length(); left &= left - 1) {
        listed[next++] = uvec2(candidates[i].x, candidates[i].y << 5 | findLSB(left));
    }
}
