// One invocation sets the order of a body's next step.
#version 450
#include <passflow/each.glsl>
#include "bdf.glsl"
#include "clock.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer IsRough { uint is_rough; };
buffer OrderBlock { Order order; };

// A stop in the middle of a step slows that step and the next alike, so one smooth step proves nothing.
const uint SMOOTH_STEPS = 2;

void each(uint) {
    order.last_step = clock.step;
    order.euler_steps = is_rough != 0 ? SMOOTH_STEPS : max(order.euler_steps, 1) - 1;
}
