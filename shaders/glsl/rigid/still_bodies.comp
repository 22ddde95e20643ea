// One invocation stops a body that is asleep.
#version 450
#include <passflow/each.glsl>
#include "awake.glsl"
#include "body.glsl"

buffer Motions { Motion motions[]; };
buffer Velocities { vec4 velocities[]; };
buffer Spins { vec4 spins[]; };

void each(uint body) {
    if (is_asleep(body)) motions[body] = STILL, velocities[body] = spins[body] = vec4(0);
}
