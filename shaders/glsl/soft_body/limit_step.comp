// One invocation asks for a step that goes up to the body's next impact, or for a short one within it.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"
#include "impact.glsl"

uniform Timing { vec3 gravity; float frame_time; } timing;
readonly buffer ClockBlock { Clock clock; };
// The share of the rest of the frame that comes after an impact on a collider has started.
readonly buffer Urgency { float urgency; };
// For each body, the share of the whole frame that comes after its first impact on another. If that is
// rigid, `y` is how fast it would swing on one vertex, in rad/s.
readonly buffer Clashes { vec2 clashes[]; };
// The net force in the last step, with the mass in `w`.
readonly buffer Force { vec4 force; };
// The short steps that the rebound may still take, those that it must, and their length.
buffer Rebound { uint most; uint least; float step; } rebound;
// As in `tick_at_rate.comp`.
buffer Rate { uint rate; };
uniform Own { float short_step; } own;
layout(push_constant) uniform Constants { float thickness; uint most; uint body; };

// A rigid body's rebound hardly shows in the solid's net force. It takes about so many radians of that swing.
const float RADIANS = 7, RADIANS_PER_STEP = 0.16;

void each(uint) {
    float start = next_start(clock), rest = (1 - start) * timing.frame_time, clear = urgency > 0 ? (1 - urgency) * rest : 1e30;
    vec2 clash = clashes[body];
    float short_step = min(own.short_step, RADIANS_PER_STEP / max(clash.y, 1e-9)), to_clash = rest - clash.x * timing.frame_time;
    if (clash.x > 0 && to_clash > -short_step) clear = min(clear, to_clash);
    float push = distance(force.xyz / force.w, timing.gravity) * timing.frame_time;
    bool is_pushed = push > 2 * least_impact_speed(timing.gravity, timing.frame_time, thickness);
    if (clear < short_step) {
        rebound.most = most / 2, rebound.step = short_step;
        rebound.least = clash.y > 0 ? uint(min(RADIANS / (clash.y * short_step), most)) : 0;
    } else {
        rebound.least = max(rebound.least, 1) - 1;
        rebound.most = is_pushed || rebound.least > 0 ? max(rebound.most, 1) - 1 : 0;
    }

    float longest = rebound.most > 0 ? rebound.step : max(clear - short_step / 2, short_step);
    // A long step would start from a wild guess while the body still quivers, so steps only double.
    if (clock.step > 0) longest = min(longest, max(2 * clock.step, short_step));
    atomicMax(rate, floatBitsToUint(1 / longest));
}
