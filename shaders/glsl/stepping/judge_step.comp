// One invocation decides whether a body's step has been too rough for BDF2.
#version 450
#include <passflow/each.glsl>
#include <passflow/float.glsl>
#include "bdf.glsl"
#include "clock.glsl"

readonly buffer ClockBlock { Clock clock; };
// As in `roughness.comp`.
readonly buffer Sums { vec4 sums; };
buffer OrderBlock { Order order; };
buffer IsRough { uint is_rough; };

// The share of the scale that a step keeps.
const float MEMORY = 0.75;
// A swing of ten steps makes jumps of a quarter of the scale, and a dead stop one of all of it.
const float MOST_JUMP = 0.45;
// Jumps under this share of gravity are too small to see.
const float LEAST_JUMP = 0.002;

void each(uint) {
    float h = clock.step;
    vec3 sizes = sqrt(sums.xyz / max(sums.w, 1e-30));
    float noise = LEAST_JUMP * length(clock.gravity) * h + FLOAT_EPSILON * sizes.z / h;
    float kept = h > MOST_GROWTH * order.last_step ? 0 : MEMORY;
    order.scale = kept * order.scale + sizes.y * h;
    // A first step has only gravity to go by. A body that is let go gains less than that, and one that is struck more.
    float allowed = order.last_step > 0 ? MOST_JUMP * order.scale : length(clock.gravity) * h;
    if (sizes.x * h > allowed + noise) atomicOr(is_rough, 1);
}
