// One invocation finds the work that a change does on a body, as seen from what carries its island,
// and the size of the change.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"
#include "body.glsl"
#include "lists.glsl"
#include "before.glsl"
#include "island.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Bodies { Body bodies[]; };
readonly buffer Manifolds { Manifold manifolds[]; };
readonly buffer Motions { Motion motions[]; };
readonly buffer Carriers { uint carriers[]; };
readonly buffer Debts { Motion debts[]; };
buffer Accounts { Account accounts[]; };
writeonly buffer Terms { vec4 terms[]; };

// A collider's motion at the centre of a body.
Motion motion_near(uint collider, uint body) {
    return Motion(velocity_at(motions[collider], bodies[body].position - bodies[collider].position), motions[collider].angular);
}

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

// The square of the speed by which a point breaks its contact's rules.
float error_of(vec3 velocity, vec3 impulse, float target, vec3 normal, float friction) {
    float pressure = dot(impulse, normal), parting = dot(velocity, normal), excess = parting - target;
    vec3 slip = velocity - parting * normal;
    if (pressure <= 0) excess = min(excess, 0);
    return excess * excess + (is_stuck(impulse, normal, friction) ? dot(slip, slip) : 0);
}

// Of the body's own manifolds, after the change and before.
vec2 errors_of(uint body) {
    vec2 errors = vec2(0);
    vec3 noise = 2e-3 * clock.step * clock.gravity;
    for (uint at = starts[body], end = starts[body + 1]; at < end; at++) {
        uint index = entries[at].manifold, other = manifolds[index].other;
        if (other == body) continue;
        vec3 between = bodies[body].position - bodies[other].position, normal = manifolds[index].normal;
        for (uint i = 0, count = manifolds[index].count; i < count; i++) {
            Point point = manifolds[index].points[i];
            vec3 after = velocity_at(motions[body], point.arm) - velocity_at(motions[other], point.arm + between);
            vec3 before = velocity_at(motions_before[body], point.arm) - velocity_at(motions_before[other], point.arm + between);
            errors.x += error_of(after, point.impulse, point.target, normal, manifolds[index].friction);
            errors.y += dot(noise, noise) + error_of(before, impulse_before(index, i), point.target, normal, manifolds[index].friction);
        }
    }
    return errors;
}

void each(uint body) {
    uint root = roots[body];
    Motion carried = carriers[root] == 0 ? STILL : motion_near(carriers[root], body);
    Motion motion = motions[body], change = motion;
    add(motion, carried, -1);
    add(change, motions_before[body], -1);
    float size = dot_of(change, momentum_of(bodies[body], change));
    vec2 errors = vec2(0);
#ifndef WARM_START
    errors = errors_of(body);
    // Paying a debt is no new work.
    add(change, debts[body], -1);
#endif
    float work = dot_of(motion, momentum_of(bodies[body], change)) - due_work(body, carried);
    terms[body] = vec4(work, size, errors);
    atomicMax(accounts[root].largest.x, floatBitsToUint(max(abs(work), abs(size))));
    atomicMax(accounts[root].largest.y, floatBitsToUint(max(errors.x, errors.y)));
}
