// One invocation gives a body its next impact, if that is the next of the other side too.
#version 450
#include <passflow/each.glsl>
#include "../contact/material.glsl"
#include "impact.glsl"

// For each geometry.
readonly buffer Materials { ContactMaterial materials[]; };
// As in `find_next_impacts.comp`.
readonly buffer Next { uint next[]; };
buffer HasStruck { uint has_struck; };

#ifdef JOINTS
readonly buffer Nodes { Node nodes[]; };
#include "joints/mobility.glsl"
#endif

const uint ITERATIONS = 8;

void bounce(uint index) {
    Manifold manifold = manifolds[index];
    Body body = bodies[manifold.body], other = bodies[manifold.other];
    Motion first = latest_motion(manifold.body), second = latest_motion(manifold.other);
    float restitution = combined_restitution(materials[body.geometry], materials[other.geometry]);
    Impact impact;
    if (!find_impact(manifold, first, second, restitution, impact)) return;

    Yielding own = yielding_of(body), others = yielding_of(other);
    Motion change = STILL, other_change = STILL;
    for (uint iteration = 0; iteration < ITERATIONS * manifold.count; iteration++) {
        uint i = iteration % manifold.count;
        Point point = impact.points[i];
        vec3 arm = point.arm, other_arm = arm + impact.between;
        vec3 velocity = relative_velocity(first, second, arm, impact.between) + relative_velocity(change, other_change, arm, impact.between);
        mat3 mobility = mobility_at(own, arm) + mobility_at(others, other_arm);
        vec3 impulse = impact.points[i].impulse = relaxed(point, impact.normal, vec2(manifold.friction, 0), mobility, velocity);
        add(change, response_to(own, impulse_at(impulse - point.impulse, arm)), 1);
        add(other_change, response_to(others, impulse_at(impulse - point.impulse, other_arm)), -1);
    }

    // With friction, Newton's restitution can give back more than it took.
    float taken = 0, given = 0;
    for (uint i = 0; i < manifold.count; i++) {
        Point point = impact.points[i];
        taken -= dot(point.impulse, relative_velocity(first, second, point.arm, impact.between) - impact.excess * impact.normal);
        given += dot(point.impulse, relative_velocity(change, other_change, point.arm, impact.between)) / 2;
    }
    float share = clamp(taken / max(given, 1e-37), 0, 1), before = impact.time / clock.step;
    add(motions[manifold.body], change, share * (1 - before)), add(surpluses[manifold.body], change, share * before);
    if (other.inverse_mass > 0) {
        add(motions[manifold.other], other_change, share * (1 - before)), add(surpluses[manifold.other], other_change, share * before);
    }

    // The plane that they started with must let them go where this sends them.
    if (impact.normal != manifold.normal) {
        Point point = manifold.points[0];
        vec3 velocity = relative_velocity(motions[manifold.body], motions[manifold.other], point.arm, body.position - other.position);
        float way = -dot(velocity, manifold.normal) * clock.step;
        if (way > max(point.gap, 0)) manifolds[index].points[0].gap = way, manifolds[index].points[0].target = -way / clock.step;
    }
    atomicOr(has_struck, 1);
    if (restitution == 0) manifolds[index].least_impact = 0;
}

void each(uint body) {
    uint index = next[body];
    if (index == NONE || manifolds[index].body != body) return;
    if (is_collider(manifolds[index].other) || next[manifolds[index].other] == index) bounce(index);
}
