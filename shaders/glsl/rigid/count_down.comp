// One invocation counts a substep towards the next sorting of the bodies.
#version 450
#include <passflow/each.glsl>

buffer Countdown { uint countdown; };
layout(push_constant) uniform Constants { uint period; };

void each(uint) {
    countdown = (countdown + period - 1) % period;
}
