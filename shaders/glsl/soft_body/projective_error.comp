// One invocation sets Nesterov's momentum for projective dynamics, dropping it whenever it leads
// uphill, and estimates the error that is left.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Sums { vec4 sums; };
readonly buffer Overlap { vec4 overlap; };
buffer Streak { float streak; };
writeonly buffer Error { float error; };
// The stiffness that the constant matrix wrongly gives to a rotation, over its inertia, in 1/s².
layout(push_constant) uniform Constants { float rotation_stiffness; };

void each(uint) {
    streak = sums.x < 0 ? 1 : streak + 1;
    // A correction undoes only one part in `slowness` of an error in rotation.
    float slowness = 1 + rotation_stiffness * clock.step * clock.step;
    float left = sqrt(max(slowness * slowness * sums.y, slowness * sums.z)) + sqrt(overlap.x);
    error = left / max(sqrt(sums.w), 1e-30);
}
