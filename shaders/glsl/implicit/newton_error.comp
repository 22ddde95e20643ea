// One invocation estimates the error that an iteration of Newton's method has left, from the size
// of its step and the rate at which the steps shrink.
#version 450
#include <passflow/each.glsl>
#include <passflow/float.glsl>
#include "../linear/cg.glsl"
#include "line_search.glsl"
#include "vertex_sums.glsl"

// The squared depth inside colliders, the number of contacts, the number with friction, and whether
// two bodies are too deep in each other.
readonly buffer Overlap { vec4 overlap; };
readonly buffer Solve { CgState solve; };
buffer LastStep { float last_step; };
writeonly buffer Error { float error; };

// The linear solve leaves about the first of these shares; the second keeps noise from running on.
const float LEAST_LEFT = 0.15, MOST_LEFT = 3;

void each(uint) {
    float size = sqrt(sums.squared_step) * max(search.found, 1);
    float left = last_step == 0 ? 1 : clamp(size / max(last_step - size, 1e-30), LEAST_LEFT, MOST_LEFT);
    // A change of contacts, or a shortened step, says that the rate will not last.
    if (overlap.y > 0 || search.found < 1) left = max(left, 1);
    float estimate = (left * size + sqrt(overlap.x)) / max(sqrt(sums.squared_scale), 1e-30);
    // The first iteration takes friction's secant, which hides how far a slip would go.
    if (last_step == 0 && size > 0 && overlap.z > 0 || overlap.w > 0) estimate = max(estimate, 1);
    // A truncated step's size says nothing of the error.
    if (solve.was_truncated != 0) estimate = max(estimate, 1), size = 0;
    last_step = size;
    error = is_finite(sums.descent) ? estimate : INFINITY;
}
