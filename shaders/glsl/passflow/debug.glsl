// An assertion and a print that reach the host from a checked program. Any other has neither.
#ifndef PASSFLOW_DEBUG_GLSL
#define PASSFLOW_DEBUG_GLSL
#include "../check/require.glsl"

// Fails the run unless the condition holds.
#define assert(condition) PASSFLOW_REQUIRE(condition, "an assertion failed")

// As in `print("{} is at {}", index, position)`. An argument may be of any type.
#define print debugPrintfEXT

#endif
