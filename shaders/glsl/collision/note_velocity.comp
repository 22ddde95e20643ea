// One invocation notes the velocity of a body's centre of mass.
#version 450
#include <passflow/each.glsl>

// With the mass in `w`.
readonly buffer Momentum { vec4 momentum; };
buffer Velocities { vec4 velocities[]; };
layout(push_constant) uniform Constants { uint body; };

void each(uint) {
    velocities[body] = momentum / momentum.w;
}
