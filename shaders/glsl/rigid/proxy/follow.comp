// One invocation moves a body as its corners have moved, and adds that to its velocity.
#version 450
#include <passflow/each.glsl>
#include "../../stepping/clock.glsl"
#include "corners.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer CornerVelocities { mat4 corner_velocities[]; };
buffer Positions { vec4 positions[]; };
buffer Rotations { vec4 rotations[]; };
buffer Velocities { vec4 velocities[]; };
buffer Spins { vec4 spins[]; };

void each(uint body) {
    if (corner_velocities[body] == mat4(0)) return;
    Motion change = fitted_to(arms[body], corner_velocities[body]);
    positions[body].xyz += change.linear * clock.step;
    rotations[body] = normalize(turned(rotations[body], change.angular * clock.step));
    velocities[body].xyz += change.linear, spins[body].xyz += change.angular;
}
