// One invocation moves a clock on by a step that is as short as any body has asked for.
#version 450
#include <passflow/each.glsl>
#include "clock.glsl"

uniform Timing { vec3 gravity; float frame_time; } timing;
// The most steps a second that any has asked for.
readonly buffer Rate { float rate; };
buffer ClockBlock { Clock clock; };
writeonly buffer Left { uint left; };
#ifdef DIVIDED
readonly buffer Division { uint division; };
#else
const uint division = 1;
#endif
#ifdef WITHIN
// The longer step whose end none may pass.
readonly buffer Whole { Clock whole; };
#define UNTIL (whole.next_substep == 0 ? 1 : whole.end)
#else
#define UNTIL 1
#endif
// In a frame.
layout(push_constant) uniform Constants { uint usual_substeps; uint most; };

void each(uint) {
    uint substep = clock.next_substep;
    float start = next_start(clock), until = UNTIL, rest = (until - start) * timing.frame_time;
    float longest = min(1 / max(rate, 1e-9), rest / max(ceil((until - start) * (usual_substeps * division) - 0.01), 1));
    longest = max(longest, rest * exp2(float(substep + 1) - most));
    bool is_last = longest > 0.999 * rest;
    // No sliver is left over.
    float share = (until - start) * (is_last ? 1 : min(longest, max(rest / 2, rest - longest)) / rest);
    float end = is_last ? until : start + share, frame_start = substep == 0 ? clock.time : clock.frame_start, step = share * timing.frame_time;
    clock = Clock(step, start, end, end == 1 ? 0 : substep + 1, timing.gravity, frame_start + end * timing.frame_time, frame_start, step);
    left = uint(end < until);
}
