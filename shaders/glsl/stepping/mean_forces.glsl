// What other solvers have pushed each vertex with, on average over a step. `last` has the slopes of the step
// before, times the mass. If the `w` of its acceleration is set, that is an impulse which is still to come.
#include "bdf.glsl"
#include "clock.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer OrderBlock { Order order; };
readonly buffer Means { vec4 means[]; };
