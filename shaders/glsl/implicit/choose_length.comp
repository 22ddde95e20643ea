// One invocation takes the trial length that lowers the energy most, if any does.
#version 450
#include <passflow/each.glsl>
#define SEARCH_ACCESS
#include "line_search.glsl"
#include "vertex_sums.glsl"

readonly buffer Remainders { vec4 remainders; };
writeonly buffer Found { uint found; };
layout(push_constant) uniform Constants { float rounds; };

void each(uint) {
    vec4 lengths = trial_lengths();
    vec4 rises = remainders + lengths * (0.5 * sums.curvature * lengths - sums.descent);
    float best = 0, lowest = 0;
    for (int trial = 0; trial < 4; trial++) {
        if (rises[trial] < lowest) best = lengths[trial], lowest = rises[trial];
    }
    // A stiff contact may lie right ahead. Only a step into it puts it in the next matrix.
    if (best == 0 && search.failures + 1 == rounds && sums.descent > 0) best = lengths.w;
    search = LineSearch(search.failures + 1, best);
    found = uint(best > 0 || sums.descent <= 0);
}
