// What other solvers have pushed each vertex with, on average over a step. `last` has that of the step
// before, or if its `w` is set, an impulse that is still to come.
#include "bdf.glsl"
#include "clock.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer OrderBlock { Order order; };
readonly buffer Means { vec4 means[]; };
