// One invocation starts the next substep. It cuts what is left of the frame into equal parts that
// are no longer than the solver can take, unless that would need too many.
#version 450
#include <passflow/each.glsl>
#include "clock.glsl"

uniform Timing { vec3 gravity; float frame_time; } timing;
readonly buffer Longest { float longest; };
buffer ClockBlock { Clock clock; };
writeonly buffer Left { uint left; };
// The frame's substeps so far, and how many it needed if that is more than it may take.
buffer Counts { uint taken; uint needed; } counts;
#ifdef EXCHANGES
// The part of the frame whose end no substep may pass.
readonly buffer Exchange { Clock exchange; };
#define UNTIL (exchange.next_substep == 0 ? 1 : exchange.end)
#else
#define UNTIL 1
#endif
layout(push_constant) uniform Constants { uint least; uint most; };

void each(uint) {
    uint substep = clock.next_substep;
    float start = next_start(clock), until = UNTIL, frame_start = substep == 0 ? clock.time : clock.frame_start;
    uint wanted = substep + uint(clamp(ceil((until - start) * timing.frame_time / longest - 1e-3), 1, 1e9));
    uvec2 allowed = max(uvec2(vec2(least, most) * until + 0.5), substep + 1);
    uint parts = clamp(wanted, allowed.x, allowed.y) - substep;
    left = parts - 1, counts.taken = substep + 1;
    counts.needed = max(substep == 0 ? 0 : counts.needed, wanted > allowed.y ? uint(min(wanted / until, 2e9)) : 0);

    float share = (until - start) / parts, end = parts == 1 ? until : start + share;
    float time = frame_start + end * timing.frame_time, step = share * timing.frame_time, kick = (clock.step + step) / 2;
    bool is_last = parts == 1 && until == 1;
    clock = Clock(step, start, end, is_last ? 0 : substep + 1, timing.gravity, time, frame_start, kick);
}
