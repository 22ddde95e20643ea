// One invocation takes back a substep that cannot go on, and ends the frame. The next run starts with it.
#version 450
#include <passflow/each.glsl>
#include "clock.glsl"

readonly buffer GoesOn { uint goes_on; };
buffer ClockBlock { Clock clock; };
writeonly buffer Left { uint left; };
layout(push_constant) uniform Constants { uint substeps; };

void each(uint i) {
    if (i > 0 || goes_on != 0) return;
    clock.next_substep = (clock.next_substep + substeps - 1) % substeps;
    clock.time -= clock.step;
    left = 0;
}
