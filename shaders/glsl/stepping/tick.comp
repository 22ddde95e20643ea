// One invocation moves a solver's clock on to its next substep.
#version 450
#include <passflow/each.glsl>
#include "clock.glsl"

uniform Timing { vec3 gravity; float frame_time; } timing;
buffer ClockBlock { Clock clock; };
writeonly buffer Left { uint left; };
layout(push_constant) uniform Constants { uint substeps; };

void each(uint) {
    uint substep = clock.next_substep;
    float start = float(substep) / substeps, end = float(substep + 1) / substeps;
    float frame_start = substep == 0 ? clock.time : clock.frame_start, time = frame_start + end * timing.frame_time;
    clock = Clock(timing.frame_time / substeps, start, end, (substep + 1) % substeps, timing.gravity, time, frame_start);
    left = substeps - 1 - substep;
}
