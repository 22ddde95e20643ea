// One invocation sets Nesterov's momentum for projective dynamics, dropping it whenever it leads
// uphill, and estimates the error that is left.
#version 450
#include <passflow/each.glsl>
#include "slowness.glsl"

readonly buffer Sums { vec4 sums; };
readonly buffer Overlap { vec4 overlap; };
buffer Streak { float streak; };
writeonly buffer Error { float error; };

void each(uint) {
    streak = sums.x < 0 ? 1 : streak + 1;
    float left = sqrt(max(slowness() * slowness() * sums.y, slowness() * sums.z)) + sqrt(overlap.x);
    error = left / max(sqrt(sums.w), 1e-30);
}
