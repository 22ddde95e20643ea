// One invocation opens a mover's account for an exchange.
//
// The particles' force reaches a solver one exchange late, and would shake a light solid to pieces.
// So a mover has added mass from its crowd, whose momentum goes back in `added_momentum.comp`.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"
#include "account.glsl"
#include "crowd.glsl"
#include "take.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Crowds { Crowd crowds[]; };
buffer Movers { Mover movers[]; };
buffer Accounts { Account accounts[]; };
layout(push_constant) uniform Constants { float particle_mass; };
layout(constant_id = 0) const bool IS_MONOLITHIC = false;

// The least that a mover weighs, as a share of its crowd.
const float LEAST_SHARE = 0.5;
// A force that is this much more than the particles' was a blow, and will not come again.
const float MOST_REACTION = 1.5;

vec3 limited(vec3 vector, float longest) {
    return vector * min(longest / max(length(vector), 1e-30), 1);
}

// What else acted in the `last` exchange, from the `momentum` that the solver has gained.
Motion other_force(Mover mover, Account last, Motion momentum) {
    float weight = mover.mass * length(clock.gravity) * last.duration;
    float radius = turns(mover) ? inversesqrt(mover.mass * dot(mover.body.diagonal, vec3(0.1))) : 0;
    add(momentum, last.passed, -1);
    vec3 linear = limited(momentum.linear, weight + MOST_REACTION * length(last.received.linear));
    vec3 angular = limited(momentum.angular, weight * radius + MOST_REACTION * length(last.received.angular));
    return Motion(linear / last.duration, turns(mover) ? angular / last.duration : vec3(0));
}

void each(uint i) {
    Mover mover = movers[i];
    Account last = accounts[i], next = Account(mover.motion, STILL, STILL, STILL, vec3(0), 0, 0, 0);
    vec2 crowd = vec2(crowds[i].near, crowds[i].touching) * (particle_mass / CROWD_STEPS);
    mover.crowd = crowd.y;
    if (mover.mass > 0) {
        float wanted = max(min(LEAST_SHARE * crowd.x, 1.5 * crowd.y) - mover.mass, 0);
        next.added_mass = max(wanted, min(0.97 * last.added_mass, LEAST_SHARE * crowd.x));
        if (IS_MONOLITHIC && turns(mover)) next.added_mass = 0;
        next.other.linear = mover.mass * clock.gravity;
        if (last.duration > 0) {
            Motion change = mover.motion;
            add(change, last.start, -1);
            Motion momentum = turns(mover) ? momentum_of(mover.body, change) : Motion((mover.mass + solver_added_mass(mover, last)) * change.linear, vec3(0));
            next.other = other_force(mover, last, momentum);
        }
        float lightness = mover.mass / (mover.mass + next.added_mass);
        mover.body.inverse_mass *= lightness, mover.body.diagonal *= lightness, mover.body.off_diagonal *= lightness;
        add(next.received, take_impulse(i, mover.mass), max(next.added_mass - last.added_mass, 0) / max(crowd.y, 1e-30));
        add(mover.motion, response_to(mobility_of(mover.body), next.received), 1);
        next.merging = next.received.linear;
    }
    movers[i] = mover, accounts[i] = next;
}
