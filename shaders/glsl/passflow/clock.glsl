// The substep that a `Continuum` is in, which `Continuum::bind_clock` binds.
//
// Of `clock`, `step` is its length in s, and `start` and `end` are its shares of the frame. `kick` is the time that forces
// act for: the mean of this step and the last. `gravity` is in m/s², and `time` is that at its end.
#ifndef PASSFLOW_CLOCK_GLSL
#define PASSFLOW_CLOCK_GLSL
#include "../stepping/clock.glsl"

readonly buffer PassflowClock { Clock clock; };

#endif
