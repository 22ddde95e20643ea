// One invocation finds when the two sides of a manifold strike, if they do in this substep, and gives them that
// impact. With `COLLIDERS` it takes all those of one body with colliders.
#version 450
#include <passflow/each.glsl>
#include "../contact/material.glsl"
#include "../stepping/clock.glsl"
#include "relax.glsl"
#include "convex.glsl"
#include "axis.glsl"
#include "glancing.glsl"

readonly buffer ClockBlock { Clock clock; };
// For each geometry.
readonly buffer Materials { ContactMaterial materials[]; };
// The mean over the substep, and what the latest velocity has beyond that.
buffer Motions { Motion motions[]; };
buffer Surpluses { Motion surpluses[]; };
buffer HasStruck { uint has_struck; };

const uint ADVANCES = 6, ITERATIONS = 8;

// A manifold at the moment of its impact.
struct Impact {
    float time;
    vec3 normal;
    // From the other's centre to the body's.
    vec3 between;
    Point points[4];
};

vec3 relative(Motion first, Motion second, vec3 arm, vec3 between) {
    return velocity_at(first, arm) - velocity_at(second, arm + between);
}

// Round shapes slide past each other, so their normal is found afresh, by conservative advancement. They are
// `start` apart at time 0, as the latest velocities would have it.
void advance(Body body, Body other, vec3 start, vec3 velocity, float thickness, inout Impact impact) {
    Geometry own = geometries[body.geometry], others = geometries[other.geometry];
    Convex first = convex_of(own, body.rotation, vec3(0));
    for (uint round = 0; round < ADVANCES; round++) {
        impact.between = start + velocity * impact.time;
        Axis axis = best_axis(first, convex_of(others, other.rotation, -impact.between), thickness, 1e30);
        vec3 core = is_sharp(first) ? axis.separation * axis.normal - impact.between : axis.on_first;
        if (is_sharp(first) && others.half_sides != vec3(0)) core = axis.on_second + axis.separation * axis.normal;
        impact.normal = axis.normal, impact.points[0].arm = core - own.rounding * axis.normal;
        float gap = axis.separation - own.rounding - others.rounding, closing = -dot(velocity, axis.normal);
        if (gap < 1e-4 * thickness) return;
        impact.time += gap / max(closing, 1e-30);
        if (impact.time >= clock.step) return;
    }
}

// Returns whether there is one.
bool find_impact(Manifold manifold, Motion first, Motion second, float restitution, out Impact impact) {
    Body body = bodies[manifold.body], other = bodies[manifold.other];
    Motion surplus = surpluses[manifold.body], other_surplus = surpluses[manifold.other];
    impact = Impact(clock.step, manifold.normal, body.position - other.position, manifold.points);
    vec4 gaps, closings;
    for (uint i = 0; i < 4; i++) {
        Point point = manifold.points[i];
        gaps[i] = point.gap - dot(relative(surplus, other_surplus, point.arm, impact.between), impact.normal) * clock.step;
        closings[i] = -dot(relative(first, second, point.arm, impact.between), impact.normal);
        if (closings[i] > manifold.least_impact) impact.time = min(impact.time, max(gaps[i] / closings[i], 0));
    }
    if (impact.time >= clock.step) return false;

    Geometry own = geometries[body.geometry], others = geometries[other.geometry];
    if (is_glancing(manifold, own, others)) {
        vec3 start = impact.between - (surplus.linear - other_surplus.linear) * clock.step;
        advance(body, other, start, first.linear - second.linear, manifold.thickness, impact);
        gaps = vec4(0), closings = vec4(-dot(relative(first, second, impact.points[0].arm, impact.between), impact.normal));
    }
    for (uint i = 0; i < 4; i++) {
        bool has_arrived = gaps[i] - closings[i] * impact.time < 2e-3 * manifold.thickness;
        impact.points[i].impulse = vec3(0), impact.points[i].target = has_arrived ? restitution * max(closings[i], 0) : -1e30;
    }
    return impact.time < clock.step && max(max(closings.x, closings.y), max(closings.z, closings.w)) > manifold.least_impact;
}

void bounce(uint index) {
    if (manifolds[index].least_impact == 0) return;
    Manifold manifold = manifolds[index];
    Body body = bodies[manifold.body], other = bodies[manifold.other];
    Motion first = motions[manifold.body], second = motions[manifold.other];
    add(first, surpluses[manifold.body], 1), add(second, surpluses[manifold.other], 1);
    float restitution = combined_restitution(materials[body.geometry], materials[other.geometry]);
    Impact impact;
    if (!find_impact(manifold, first, second, restitution, impact)) return;

    Mobility own = mobility_of(body), others = mobility_of(other);
    Motion change = STILL, other_change = STILL;
    for (uint iteration = 0; iteration < ITERATIONS * manifold.count; iteration++) {
        uint i = iteration % manifold.count;
        Point point = impact.points[i];
        vec3 arm = point.arm, other_arm = arm + impact.between;
        vec3 velocity = relative(first, second, arm, impact.between) + relative(change, other_change, arm, impact.between);
        mat3 mobility = mobility_at(own, arm) + mobility_at(others, other_arm);
        vec3 impulse = impact.points[i].impulse = relaxed(point, impact.normal, vec2(manifold.friction, 0), mobility, velocity);
        add(change, response_to(own, impulse_at(impulse - point.impulse, arm)), 1);
        add(other_change, response_to(others, impulse_at(impulse - point.impulse, other_arm)), -1);
    }

    // With friction, Newton's restitution can give back more than it took.
    float taken = 0, given = 0;
    for (uint i = 0; i < manifold.count; i++) {
        Point point = impact.points[i];
        taken -= dot(point.impulse, relative(first, second, point.arm, impact.between));
        given += dot(point.impulse, relative(change, other_change, point.arm, impact.between)) / 2;
    }
    float share = clamp(taken / max(given, 1e-37), 0, 1), before = impact.time / clock.step;
    add(motions[manifold.body], change, share * (1 - before)), add(surpluses[manifold.body], change, share * before);
    if (other.inverse_mass > 0) {
        add(motions[manifold.other], other_change, share * (1 - before)), add(surpluses[manifold.other], other_change, share * before);
    }

    // The plane that they started with must let them go where this sends them.
    if (impact.normal != manifold.normal) {
        Point point = manifold.points[0];
        vec3 velocity = relative(motions[manifold.body], motions[manifold.other], point.arm, body.position - other.position);
        float way = -dot(velocity, manifold.normal) * clock.step;
        if (way > max(point.gap, 0)) manifolds[index].points[0].gap = way, manifolds[index].points[0].target = -way / clock.step;
    }
    if (restitution > 0) atomicOr(has_struck, 1);
    else manifolds[index].least_impact = 0;
}

#ifdef COLLIDERS
#include "lists.glsl"

void each(uint body) {
    for (uint first = starts[body], at = starts[body + 1]; at > first && is_collider(entries[at - 1].partner); at--) {
        bounce(entries[at - 1].manifold);
    }
}
#else
readonly buffer Sizes { uint sizes[]; };
readonly buffer Members { uint members[]; };
layout(push_constant) uniform Constants { uint colour; };

void each(uint i) {
    if (i < sizes[colour]) bounce(members[colour * (members.length() / COLOURS) + i]);
}
#endif
