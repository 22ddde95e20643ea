// One invocation estimates the error that a stationary iteration has left, in the energy norm
// and relative to the solution, from the rate at which its corrections shrink.
#version 450
#include <passflow/each.glsl>
#include <passflow/float.glsl>

// The residual times the correction.
readonly buffer Alignment { float alignment; };
// The last alignment, and the sum of them all.
buffer History { vec2 history; };
writeonly buffer Error { float error; };

void each(uint) {
    float gain = abs(alignment), total = history.y + gain;
    float rate = gain < history.x ? sqrt(gain / history.x) : 1;
    float estimate = gain == 0 ? 0 : rate < 1 ? rate * sqrt(gain / ((1 - rate) * total)) : 1;
    history = vec2(gain, total);
    error = is_finite(alignment) ? min(estimate, 1) : INFINITY;
}
