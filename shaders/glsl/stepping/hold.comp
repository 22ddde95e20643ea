// One invocation takes back a substep that cannot go on, and ends the frame. The next run starts with it.
#version 450
#include <passflow/each.glsl>
#include "clock.glsl"

readonly buffer GoesOn { uint goes_on; };
buffer ClockBlock { Clock clock; };
writeonly buffer Left { uint left; };

void each(uint i) {
    if (i > 0 || goes_on != 0) return;
    clock.next_substep = uint(round(clock.start / (clock.end - clock.start)));
    clock.time -= clock.step;
    left = 0;
}
