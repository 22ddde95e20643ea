// One invocation gives a body the impulses that its manifolds start with, but for its velocity residual.
//
// The impulses on a body under a great load balance only to a small part of that load. Felt by the
// body alone, the rest would fling it, so that waits for the sweep that knows the load's inertia.
#version 450
#include <passflow/each.glsl>
#include "body.glsl"
#include "manifold.glsl"

readonly buffer Bodies { Body bodies[]; };
readonly buffer Manifolds { Manifold manifolds[]; };
readonly buffer Velocities { vec4 velocities[]; };
readonly buffer Spins { vec4 spins[]; };
readonly buffer VelocityResiduals { Motion velocity_residuals[]; };
buffer Motions { Motion motions[]; };

#include "gather.glsl"

void each(uint body) {
    if (bodies[body].link != 0) return;
    Motion motion = motions[body], velocity_residual = velocity_residuals[body];
    add(motion, response_to(mobility_of(bodies[body]), total_impulse_on(body)), 1);
    // Only as much of it as the contacts still cause.
    Motion change = Motion(motion.linear - velocities[body].xyz, motion.angular - spins[body].xyz);
    Motion owed = momentum_of(bodies[body], velocity_residual);
    float waiting = clamp(dot_of(change, owed) / max(dot_of(velocity_residual, owed), 1e-37), 0, 1);
    add(motion, velocity_residual, -waiting);
    motions[body] = motion;
}
