// One invocation gives a body that is asleep the stack height that it had.
#version 450
#include <passflow/each.glsl>
#include "awake.glsl"

readonly buffer HeightsBefore { uint heights_before[]; };
buffer Heights { uint heights[]; };

void each(uint body) {
    if (is_asleep(body)) heights[body] = heights_before[body];
}
