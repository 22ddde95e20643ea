// One invocation asks for the frame's substeps to be cut so that a link turns little in each.
#version 450
#include <passflow/each.glsl>
#include "../../stepping/clock.glsl"
#include "joint.glsl"

uniform Timing { vec3 gravity; float frame_time; } timing;
readonly buffer ClockBlock { Clock clock; };
readonly buffer Spins { vec4 spins[]; };
buffer Division { uint division; };
layout(push_constant) uniform Constants { uint substeps; };

// In radians.
const float LONGEST_TURN = 0.1;
const float MOST = 16;

void each(uint link) {
    float turn = length(spins[joints[link].body].xyz) * timing.frame_time / substeps;
    float needed = turn > LONGEST_TURN ? min(ceil(turn / LONGEST_TURN), MOST) : 1;
    // A frame that was held up ends as it began.
    if (clock.next_substep != 0) needed = round(1 / (substeps * (clock.end - clock.start)));
    atomicMax(division, uint(needed));
}
