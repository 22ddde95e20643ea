// The error that an iteration of Newton's method leaves, from the size of its step and the rate at which
// the steps shrink.
#include "line_search.glsl"
#include "vertex_sums.glsl"

// The linear solve leaves about the first of these shares; the second keeps noise from running on.
const float LEAST_LEFT = 0.15, MOST_LEFT = 3;

float step_size() {
    return sqrt(sums.squared_step) * max(search.found, 1);
}

// Relative to the scale. `overlap` is what is left inside colliders.
float error_after(float last_size, bool has_contact, float overlap) {
    float size = step_size();
    float left = last_size == 0 ? 1 : clamp(size / max(last_size - size, 1e-30), LEAST_LEFT, MOST_LEFT);
    // A change of contacts, or a shortened step, says that the rate will not last.
    if (has_contact || search.found < 1) left = max(left, 1);
    return (left * size + overlap) / max(sqrt(sums.squared_scale), 1e-30);
}
