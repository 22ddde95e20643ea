// One invocation moves a clock on to the step that another shows. It keeps its own time.
#version 450
#include <passflow/each.glsl>
#include "clock.glsl"

uniform Timing { vec3 gravity; float frame_time; } timing;
readonly buffer Leader { Clock leader; };
buffer ClockBlock { Clock clock; };
writeonly buffer Left { uint left; };

void each(uint) {
    Clock next = leader;
    next.frame_start = clock.next_substep == 0 ? clock.time : clock.frame_start;
    next.time = next.frame_start + next.end * timing.frame_time;
    clock = next, left = uint(next.next_substep != 0);
}
