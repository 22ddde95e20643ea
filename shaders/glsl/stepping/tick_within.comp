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
layout(push_constant) uniform Constants { uint least; uint most; };

void each(uint) {
    uint substep = clock.next_substep;
    float start = next_start(clock), frame_start = substep == 0 ? clock.time : clock.frame_start;
    uint wanted = substep + uint(clamp(ceil((1 - start) * timing.frame_time / longest - 1e-3), 1, 1e9));
    uint parts = clamp(wanted, least, most) - substep;
    left = parts - 1, counts.taken = substep + 1;
    counts.needed = max(substep == 0 ? 0 : counts.needed, wanted > most ? wanted : 0);

    float share = (1 - start) / parts, end = parts == 1 ? 1 : start + share;
    float time = frame_start + end * timing.frame_time, step = share * timing.frame_time, kick = (clock.step + step) / 2;
    clock = Clock(step, start, end, parts == 1 ? 0 : substep + 1, timing.gravity, time, frame_start, kick);
}
