// One invocation moves a solver's clock on to its next substep.
#version 450
#include <passflow/each.glsl>
#include "clock.glsl"

uniform Timing { vec3 gravity; float frame_time; } timing;
buffer ClockBlock { Clock clock; };
writeonly buffer Left { uint left; };
#ifdef DIVIDED
// What each of the usual substeps is cut into, in this frame.
readonly buffer Division { uint division; };
#else
const uint division = 1;
#endif
layout(push_constant) uniform Constants { uint usual_substeps; };

void each(uint) {
    uint substep = clock.next_substep, substeps = usual_substeps * division;
    float start = float(substep) / substeps, end = float(substep + 1) / substeps;
    float frame_start = substep == 0 ? clock.time : clock.frame_start, time = frame_start + end * timing.frame_time;
    float step = timing.frame_time / substeps;
    clock = Clock(step, start, end, (substep + 1) % substeps, timing.gravity, time, frame_start, step);
    left = substeps - 1 - substep;
}
