// One invocation sees whether another iteration must follow, if contact goes on.
#version 450
#include <passflow/each.glsl>
#include "convergence.glsl"

readonly buffer LastStep { float last_step; };
writeonly buffer IsFar { uint is_far; };
layout(push_constant) uniform Constants { float tolerance; };

void each(uint) {
    is_far = uint(error_after(last_step, true, 0) > tolerance);
}
