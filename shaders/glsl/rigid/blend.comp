// One invocation gives a body its island's share of a change, and notes its velocity residual: how much faster
// it would be if it had felt every impulse on it.
#version 450
#include <passflow/each.glsl>
#include "body.glsl"
#include "manifold.glsl"
#include "before.glsl"
#include "island.glsl"
#include "structure.glsl"

readonly buffer Bodies { Body bodies[]; };
readonly buffer Manifolds { Manifold manifolds[]; };
readonly buffer Accounts { Account accounts[]; };
readonly buffer Unhindered { Motion unhindered[]; };
readonly buffer Structures { Structure structures[]; };
buffer Motions { Motion motions[]; };
writeonly buffer VelocityResiduals { Motion velocity_residuals[]; };
layout(push_constant) uniform Constants { float weight; };

#include "gather.glsl"

void each(uint body) {
    // Its articulation follows the impulses itself.
    if (bodies[body].link != 0) {
        velocity_residuals[body] = STILL;
        return;
    }
    float share = weight * share_of(accounts[roots[body]]);
    Motion motion = STILL, velocity_residual = response_to(mobility_of(bodies[body]), total_impulse_on(body));
    add(motion, motions_before[body], 1 - share);
    if (share > 0) add(motion, motions[body], share);
    add(velocity_residual, unhindered[body], 1);
    add(velocity_residual, motion, -1);
#ifndef WARM_START
    // What the sweeps did not settle is left to ordinary dynamics, a half at a time. Masonry at rest would tremble, and waits for its rounds.
    Structure structure = structures[roots[body]];
    if (!is_masonry(structure) || structure.is_moving != 0) add(velocity_residual, velocity_residual, (share - 1) / 2);
#endif
    motions[body] = motion, velocity_residuals[body] = velocity_residual;
}
