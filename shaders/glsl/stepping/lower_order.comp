// One invocation makes a body's step implicit Euler's, if it trades forces with a body that takes such steps.
#version 450
#include <passflow/each.glsl>
#include "bdf.glsl"

readonly buffer IsMixed { uint is_mixed; };
buffer OrderBlock { Order order; };

void each(uint) {
    // The next step too, or it would repeat a part of this one's impulse.
    if (is_mixed != 0) order.euler_steps = max(order.euler_steps, 2);
}
