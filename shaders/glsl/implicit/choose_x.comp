#version 450
#include <passflow/each.glsl>
#include "line_search.glsl"
#include "vertex_sums.glsl"

readonly buffer Remainders { vec4 remainders; };
buffer Allowance { float allowance; };
writeonly buffer Next { LineSearch next; };
writeonly buffer Found { uint found; };
#ifndef KNOB_KEEP
#define KNOB_KEEP 1.0
#endif
#ifndef KNOB_ADD
#define KNOB_ADD 0.0
#endif

void each(uint) {
    vec4 lengths = trial_lengths();
    vec4 rises = remainders + lengths * (0.5 * sums.curvature * lengths - sums.descent);
    float best = 0, lowest = 0;
    for (int trial = 3; trial >= 0; trial--) {
        if (rises[trial] < (KNOB_KEEP < 0 ? lowest : allowance + KNOB_ADD * lengths[trial] * sums.descent)) best = lengths[trial], lowest = rises[trial];
    }
    if (best > 0) allowance = max(KNOB_KEEP * (allowance - lowest), 0);
    next = LineSearch(search.failures + 1, best);
    found = uint(best > 0 || sums.descent <= 0);
}
