// One invocation finds the work that a change does on a body, as seen from what carries its island,
// and the size of the change.
#version 450
#include <passflow/each.glsl>
#include "body.glsl"
#include "lists.glsl"
#include "before.glsl"
#include "island.glsl"

readonly buffer Bodies { Body bodies[]; };
readonly buffer Manifolds { Manifold manifolds[]; };
readonly buffer Motions { Motion motions[]; };
readonly buffer VelocityResiduals { Motion velocity_residuals[]; };
buffer Accounts { Account accounts[]; };
writeonly buffer Terms { vec2 terms[]; };

#include "carriers.glsl"
#include "gather.glsl"

// The sweeps may be this far from exact, as a share of a momentum. With none, a slow fall is jolted.
const float LEEWAY = 0.003;

// The work that is due from the bounces and the moving colliders of the body's own manifolds.
float due_work(uint body, Motion carried) {
    float work = 0;
    for (uint at = starts[body], end = starts[body + 1]; at < end; at++) {
        uint index = entries[at].manifold, other = manifolds[index].other;
        if (other == body) continue;
        Motion drive = STILL;
        if (is_collider(other)) drive = motion_near(other, body), add(drive, carried, -1);
        for (uint i = 0, count = manifolds[index].count; i < count; i++) {
            Point point = manifolds[index].points[i];
            vec3 velocity = max(point.target, 0) * manifolds[index].normal + velocity_at(drive, point.arm);
            work += dot(point.impulse - impulse_before(index, i), velocity);
        }
    }
    return work;
}

void each(uint body) {
    Motion carried = carried_motion(body);
    Motion motion = motions[body], change = motion;
    add(motion, carried, -1);
    add(change, motions_before[body], -1);
    Motion impulse = momentum_of(bodies[body], change);
#ifdef WARM_START
    // What its joints add to that is no guess.
    if (bodies[body].link != 0) impulse = total_impulse_on(body);
#endif
    float size = dot_of(change, impulse);
#ifndef WARM_START
    // Removing a velocity residual is no new work.
    add(change, velocity_residuals[body], -1);
    add(change, motion, -LEEWAY);
    impulse = momentum_of(bodies[body], change);
#endif
    float work = dot_of(motion, impulse) - due_work(body, carried);
    terms[body] = vec2(work, size);
    atomicMax(accounts[roots[body]].largest, max(floatBitsToUint(abs(work)), floatBitsToUint(abs(size))));
}
