// One invocation estimates the error that an iteration of Newton's method has left.
#version 450
#include <passflow/each.glsl>
#include <passflow/float.glsl>
#include "../linear/cg.glsl"
#include "convergence.glsl"

// The squared depth inside colliders, the number of contacts, the number with friction, and whether
// two bodies are too deep in each other.
readonly buffer Overlap { vec4 overlap; };
readonly buffer Solve { CgState solve; };
buffer LastStep { float last_step; };
writeonly buffer Error { float error; };

void each(uint) {
    float size = step_size(), estimate = error_after(last_step, overlap.y > 0, sqrt(overlap.x));
    // The first iteration takes friction's secant, which hides how far a slip would go.
    if (last_step == 0 && size > 0 && overlap.z > 0 || overlap.w > 0) estimate = max(estimate, 1);
    // A truncated step's size says nothing of the error.
    if (solve.was_truncated != 0) estimate = max(estimate, 1), size = 0;
    last_step = size;
    error = is_finite(sums.descent) ? estimate : INFINITY;
}
