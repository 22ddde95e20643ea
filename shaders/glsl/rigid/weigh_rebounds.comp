// One invocation finds the energy that a body has gained from contact in this substep and the last, and how that
// grows with its change of motion.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"
#include "body.glsl"
#include "lists.glsl"
#include "island.glsl"
#include "rebound.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Bodies { Body bodies[]; };
readonly buffer Manifolds { Manifold manifolds[]; };
readonly buffer Motions { Motion motions[]; };
// Of the last substep.
readonly buffer Losses { float losses[]; };
buffer Flags { uint flags[]; };
buffer Accounts { Account accounts[]; };
writeonly buffer Terms { vec2 terms[]; };

#include "loss.glsl"

void each(uint body) {
    uint own = bodies[body].link != 0 ? IS_DRIVEN : surpluses[body] != STILL ? REBOUNDS : 0;
    for (uint at = starts[body], end = starts[body + 1]; at < end; at++) {
        uint index = entries[at].manifold, other = manifolds[index].other;
        if (is_collider(other) && motions[other] != STILL) own |= IS_DRIVEN;
        for (uint i = 0; i < manifolds[index].count; i++) own |= manifolds[index].points[i].target > 0 ? REBOUNDS : 0;
    }
    atomicOr(flags[roots[body]], own);
    Motion motion = motions[body], change = change_of(body, motion);
    float gain = -loss_of(body, motion, surpluses[body]) - losses[body];
    float slope = dot_of(momentum_of(bodies[body], change), staggered(motion, surpluses[body]));
    terms[body] = vec2(gain, slope);
    atomicMax(accounts[roots[body]].largest, floatBitsToUint(max(abs(gain), abs(slope))));
}
