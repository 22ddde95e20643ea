// One invocation starts a step that goes up to the next impact, or a short one within it.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"
#include "impact.glsl"

uniform Timing { vec3 gravity; float frame_time; } timing;
// The share of the rest of the frame that comes after an impact has started.
readonly buffer Urgency { float urgency; };
// The net force in the last step, with the mass in `w`.
readonly buffer Force { vec4 force; };
buffer ClockBlock { Clock clock; };
writeonly buffer Left { uint left; };
// The short steps that the rebound may still take.
buffer ReboundSteps { uint rebound_steps; };
// `least` and `most` are the steps in a frame.
layout(push_constant) uniform Constants { float short_step; float thickness; float least; uint most; };

void each(uint) {
    uint substep = clock.next_substep;
    float start = next_start(clock), rest = (1 - start) * timing.frame_time, clear = (1 - urgency) * rest;
    bool is_closing = urgency > 0 && clear < short_step;
    float push = distance(force.xyz / force.w, timing.gravity) * timing.frame_time;
    bool is_pushed = push > 2 * least_impact_speed(timing.gravity, timing.frame_time, thickness);
    rebound_steps = is_closing ? most / 2 : is_pushed ? max(rebound_steps, 1) - 1 : 0;

    float longest = rebound_steps > 0 ? short_step : urgency > 0 ? max(clear - short_step / 2, short_step) : rest;
    // A long step would start from a wild guess while the body still quivers, so steps only double.
    if (clock.step > 0) longest = min(longest, max(2 * clock.step, short_step));
    if (least > 1) longest = min(longest, rest / ceil((1 - start) * least - 0.01));
    longest = max(longest, rest * exp2(float(substep + 1) - most));
    bool is_last = longest > 0.999 * rest;
    // No sliver of the frame is left over.
    float share = (1 - start) * (is_last ? 1 : min(longest, max(rest / 2, rest - longest)) / rest);
    float end = is_last ? 1 : start + share, frame_start = substep == 0 ? clock.time : clock.frame_start, step = share * timing.frame_time;
    clock = Clock(step, start, end, is_last ? 0 : substep + 1, timing.gravity, frame_start + end * timing.frame_time, frame_start, step);
    left = uint(!is_last);
}
