// One workgroup finds the top speed among a block of particles, and among the emitters that will
// pour in this frame, which follow them.
#version 450
#define COMBINE(a, b) max(a, b)
#define IDENTITY 0.0
#include "../ops/reduce.glsl"
#include "../stepping/clock.glsl"
#include "nozzle.glsl"

uniform Timing { vec3 gravity; float frame_time; } timing;
readonly buffer ClockBlock { Clock clock; };
readonly buffer Velocities { vec4 velocities[]; };
readonly buffer Count { uint count; };
readonly buffer Nozzles { Nozzle nozzles[]; };

float term(uint i) {
    if (i < count) return length(velocities[i].xyz);
    if (i < velocities.length()) return 0;
    Nozzle nozzle = nozzles[i - velocities.length()];
    return clock.time < nozzle.stop && clock.time + timing.frame_time > nozzle.start ? length(nozzle.velocity) : 0;
}
