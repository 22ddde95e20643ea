// One invocation marks a body's copy as failed, if the body has lost its state.
#version 450
#include <passflow/each.glsl>
#include <passflow/float.glsl>
#include "copies.glsl"

readonly buffer Positions { vec4 positions[]; };
readonly buffer Rotations { vec4 rotations[]; };
readonly buffer Velocities { vec4 velocities[]; };
readonly buffer Spins { vec4 spins[]; };
buffer HaveFailed { uint have_failed[]; };

void each(uint body) {
    float sum = length(positions[body]) + length(rotations[body]) + length(velocities[body]) + length(spins[body]);
    if (!is_finite(sum)) atomicOr(have_failed[copy_of(body)], 1);
}
