// One invocation finds how far a vertex would fall in the rest of the frame. The first also makes a clock
// for that time.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"

uniform Timing { vec3 gravity; float frame_time; } timing;
readonly buffer ClockBlock { Clock clock; };
readonly buffer Velocities { vec4 velocities[]; };
writeonly buffer Falling { vec4 falling[]; };
writeonly buffer Ahead { Clock ahead; };

void each(uint vertex) {
    float start = next_start(clock), time = (1 - start) * timing.frame_time;
    falling[vertex] = vec4(time * (velocities[vertex].xyz + time * timing.gravity), 0);
    if (vertex == 0) ahead = Clock(time, start, 1, 0, timing.gravity, 0, 0, time);
}
