// One invocation opens a mover's account for an exchange.
//
// The particles' force reaches a solver one exchange late, and would shake a light solid to pieces.
// So a mover has added mass from its crowd, whose momentum goes back in `added_momentum.comp`. It takes that on
// at the velocity of the particles that touch it, as in an inelastic collision, which can add no energy.
#version 450
#include <passflow/each.glsl>
#include "../ops/wide_sum.glsl"
#include "../stepping/clock.glsl"
#include "account.glsl"
#include "crowd.glsl"
#include "take.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Solids { MoverSolid solids[]; };
readonly buffer Crowds { Crowd crowds[]; };
// For each deformable solid, the sum of its patches' loads, and its mass.
readonly buffer Burdens { uvec2 burdens[][4]; };
buffer Movers { Mover movers[]; };
buffer Accounts { Account accounts[]; };
layout(push_constant) uniform Constants { float particle_mass; float spacing; };
// Whether the pressure is solved together with the movers' motion. A rigid body then needs no added mass.
layout(constant_id = 0) const bool IS_MONOLITHIC = false;

// The least that a mover weighs, as a share of the particles near it, and the most for each that touches it.
const float LEAST_SHARE = 0.5, MOST_PER_TOUCH = 1.5;
// What is left of the added mass and of the load after an exchange. Each rise in the first is a drag.
const float MEMORY = 0.97;
// A patch of cloth is a barrier if its load is over this share of the weight of the particles near it, or of so many.
const float LEAST_BARRIER = 0.03, LEAST_NEAR = 10;
// The whole cloth must bear that too, beyond so many times its own weight.
const float OWN_WEIGHTS = 1.5;
// In spacings: a load counts with no gravity too, if it would move those particles so far in an exchange.
const float LEAST_PUSH = 0.0003;
// A force that is this much more than the particles' was a blow, and will not come again.
const float MOST_REACTION = 1.5;

vec3 limited(vec3 vector, float longest) {
    return vector * min(longest / max(length(vector), 1e-30), 1);
}

// What all else gave its solver in the `last` exchange.
Motion other_impulse(Mover mover, Account last) {
    Motion change = mover.motion;
    add(change, last.start, -1);
    Motion momentum = turns(mover) ? momentum_of(mover.body, change) : Motion((mover.mass + last.added_mass) * change.linear, vec3(0));
    add(momentum, last.passed, -1);
    return momentum;
}

// The force that is likely to follow that `momentum`.
Motion other_force(Mover mover, Account last, Motion momentum) {
    float weight = mover.mass * length(clock.gravity) * last.duration;
    float radius = turns(mover) ? inversesqrt(mover.mass * dot(mover.body.diagonal, vec3(0.1))) : 0;
    vec3 linear = limited(momentum.linear, weight + MOST_REACTION * length(last.received.linear));
    vec3 angular = limited(momentum.angular, weight * radius + MOST_REACTION * length(last.received.angular));
    return Motion(linear / last.duration, turns(mover) ? angular / last.duration : vec3(0));
}

// What holds or loads a solid from outside. The forces between its own folds cancel.
float burden_of(uint solid) {
    vec4 sums;
    for (int at = 0; at < 4; at++) sums[at] = passflow_from_wide(burdens[solid][at]);
    return length(sums.xyz) - OWN_WEIGHTS * sums.w * length(clock.gravity);
}

// Cloth that bears nothing only drifts with the particles. The grid would take its folds for air, and crush them.
bool only_drifts(Mover mover, float near, float load) {
    if (!IS_MONOLITHIC || turns(mover) || solids[mover.body.geometry].is_closed != 0) return false;
    float pull = max(LEAST_BARRIER * length(clock.gravity), LEAST_PUSH * spacing / (clock.step * clock.step) * float(clock.gravity == vec3(0)));
    return min(load, burden_of(mover.body.geometry)) < pull * max(near, LEAST_NEAR * particle_mass);
}

void each(uint i) {
    Mover mover = movers[i];
    Account last = accounts[i], next = Account(mover.motion, STILL, STILL, STILL, vec3(0), 0, 0, 0, vec3(0));
    float near = crowds[i].near * (particle_mass / CROWD_STEPS);
    mover.crowd = crowds[i].touching * (particle_mass / CROWD_STEPS), mover.is_barrier = uint(mover.crowd > 0);
    if (mover.mass > 0) {
        next.other.linear = mover.mass * clock.gravity;
        if (last.duration > 0) {
            Motion impulse = other_impulse(mover, last);
            next.other = other_force(mover, last, impulse), next.load = mix(impulse.linear / last.duration, last.load, MEMORY);
        }
        if (only_drifts(mover, near, length(next.load))) {
            mover.is_barrier = 0;
        } else if (!IS_MONOLITHIC || !turns(mover)) {
            float wanted = min(LEAST_SHARE * near, MOST_PER_TOUCH * mover.crowd) - mover.mass;
            next.added_mass = max(wanted, min(MEMORY * last.added_mass, LEAST_SHARE * near));
        }
        float lightness = mover.mass / (mover.mass + next.added_mass);
        mover.body.inverse_mass *= lightness, mover.body.diagonal *= lightness, mover.body.off_diagonal *= lightness;
        add(next.received, take_impulse(i, mover.mass), max(next.added_mass - last.added_mass, 0) / max(mover.crowd, 1e-30));
        add(mover.motion, response_to(mobility_of(mover.body), next.received), 1);
        next.merging = next.received.linear;
    }
    movers[i] = mover, accounts[i] = next;
}
