// One invocation asks for a step that goes up to the body's next impact, or for a short one within it.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"
#include "impact.glsl"

uniform Timing { vec3 gravity; float frame_time; } timing;
readonly buffer ClockBlock { Clock clock; };
// The share of the rest of the frame that comes after an impact on a collider has started.
readonly buffer Urgency { float urgency; };
// For each body, the share of the whole frame that comes after its first impact on another.
readonly buffer Clashes { float clashes[]; };
// The net force in the last step, with the mass in `w`.
readonly buffer Force { vec4 force; };
// The short steps that the rebound may still take.
buffer ReboundSteps { uint rebound_steps; };
// As in `tick_at_rate.comp`.
buffer Rate { uint rate; };
uniform Rebound { float short_step; } rebound;
layout(push_constant) uniform Constants { float thickness; uint most; uint body; };

void each(uint) {
    float start = next_start(clock), rest = (1 - start) * timing.frame_time, clear = urgency > 0 ? (1 - urgency) * rest : 1e30;
    float short_step = rebound.short_step, to_clash = rest - clashes[body] * timing.frame_time;
    if (clashes[body] > 0 && to_clash > -short_step) clear = min(clear, to_clash);
    float push = distance(force.xyz / force.w, timing.gravity) * timing.frame_time;
    bool is_pushed = push > 2 * least_impact_speed(timing.gravity, timing.frame_time, thickness);
    rebound_steps = clear < short_step ? most / 2 : is_pushed ? max(rebound_steps, 1) - 1 : 0;

    float longest = rebound_steps > 0 ? short_step : max(clear - short_step / 2, short_step);
    // A long step would start from a wild guess while the body still quivers, so steps only double.
    if (clock.step > 0) longest = min(longest, max(2 * clock.step, short_step));
    atomicMax(rate, floatBitsToUint(1 / longest));
}
