// One invocation gives a manifold the impulses and the colour that it had in the last substep, and
// sets the speeds at which its points may part.
#version 450
#include <passflow/each.glsl>
#include "../contact/material.glsl"
#include "../stepping/clock.glsl"
#include "body.glsl"
#include "geometry.glsl"
#include "earlier.glsl"
#include "glancing.glsl"

readonly buffer ClockBlock { Clock clock; };
// For each geometry.
readonly buffer Materials { ContactMaterial materials[]; };
readonly buffer Bodies { Body bodies[]; };
readonly buffer Motions { Motion motions[]; };
buffer Manifolds { Manifold manifolds[]; };
// The colours that each body's manifolds have, as bits.
buffer Taken { uint taken[]; };
// Whether any has an impact of its own.
buffer IsDue { uint is_due; };
// Whether any has that, or bounces in the ordinary solve.
buffer HasRebound { uint has_rebound; };

#include "pull.glsl"

// A body that falls on a stack bounces off just the top of it, if it is under this share as heavy.
const float LIGHT = 0.05;
// Gravity does not drive a contact that it pulls on with under this share.
const float LEVEL = 0.2;
// In thicknesses. Over a longer way, a round shape's normal turns too far for one plane.
const float LONG_WAY = 0.5;

// Each old impulse goes to the nearest new point, so none is lost. Returns the bounces that are due.
vec4 carry_over(Manifold old, inout Manifold now) {
    vec4 due = vec4(0);
    now.torque = old.torque, now.preload = old.preload;
    for (uint i = 0; i < 4; i++) {
        vec3 arm = old.points[i].arm, impulse = i < old.count ? old.points[i].impulse : vec3(0);
        uint nearest = 0;
        float least = distance(arm, now.points[0].arm);
        for (uint j = 1; j < 4; j++) {
            float apart = distance(arm, now.points[j].arm);
            if (j < now.count && apart < least) nearest = j, least = apart;
        }
        for (uint j = 0; j < 4; j++) {
            if (j != nearest || dot(impulse, now.normal) + old.preload <= 0) continue;
            now.points[j].impulse += impulse;
            due[j] = max(due[j], old.rebounds[i]);
        }
    }
    return due;
}

// The mean speed through the first substep of a bounce, for a point that closed at `closing` through
// the last and is drawn in by `pull`. Reckoning the impact's own speed makes the height exact.
float rebound_of(float closing, float gap, float pull, float restitution) {
    float speed = closing + pull * clock.step / 2;
    bool is_resting = closing < 1.5 * length(clock.gravity) * clock.step;
    return is_resting ? 0 : max(restitution * sqrt(max(speed * speed + 2 * pull * gap, 0)) - pull * clock.step / 2, 0);
}

// Whether the bounce of a `body` on a `support` is a matter of those two. A stack that lands must bounce as one.
bool falls_alone(uint body, uint support) {
    bool is_in_stack = starts[body + 1] - starts[body] > 1 && !is_collider(entries[starts[body] + 1].partner);
    return !is_in_stack && bodies[support].inverse_mass < LIGHT * bodies[body].inverse_mass;
}

void each(uint index) {
    Manifold now = manifolds[index];
    bool is_pair = !is_collider(now.other);
    uint old = find_earlier(now.body, now.key, now.parts);
    vec4 due = vec4(0);
    float pressed_slop = now.slop;
    if (old != NONE) {
        pressed_slop = max(pressed_slop, earlier[old].slop);
        // Any other manifold may no longer be its pair's first.
        if (now.parts == 0) now.colour = earlier[old].colour;
        if (dot(earlier[old].normal, now.normal) > 0.7) due = carry_over(earlier[old], now);
    }
    if (now.colour != NONE) atomicOr(taken[now.body], 1 << now.colour), atomicOr(taken[now.other], 1 << now.colour);

    float restitution = combined_restitution(materials[bodies[now.body].geometry], materials[bodies[now.other].geometry]);
    float fall = -dot(clock.gravity, now.normal);
    float pull = pull_of(now);
    vec3 between = bodies[now.body].position - bodies[now.other].position;
    float gravity = length(clock.gravity), way = distance(motions[now.body].linear, motions[now.other].linear) * clock.step;
    bool glances = way > LONG_WAY * now.thickness && is_glancing(now, geometries[bodies[now.body].geometry], geometries[bodies[now.other].geometry]);
    bool is_pairwise = moves_alone(bodies[now.body]) && moves_alone(bodies[now.other]);
    if (is_pairwise && abs(pull) <= LEVEL * gravity && (restitution > 0 || glances)) {
        // A slower bounce would not show.
        now.least_impact = ((1.5 * abs(fall) + 0.1 * gravity) * clock.step + now.slop / clock.step) / (glances ? 1 : restitution);
        restitution = 0;
    } else if (is_pairwise && restitution > 0 && (heights[now.body] == 0 || !is_pair ? falls_alone(now.body, now.other) : falls_alone(now.other, now.body))) {
        now.least_impact = 1.5 * gravity * clock.step, restitution = 0;
    }
    for (uint i = 0; i < 4; i++) {
        Point point = now.points[i];
        vec3 velocity = relative_velocity(motions[now.body], motions[now.other], point.arm, between);
        float closing = -dot(velocity, now.normal) - (is_pair ? 0 : fall * clock.step);
        float gap = max(point.gap - (point.impulse != vec3(0) ? pressed_slop : now.slop), 0);
        if (now.least_impact > 0 && closing + pull * clock.step > max(now.least_impact, gap / clock.step)) atomicOr(is_due, 1), atomicOr(has_rebound, 1);
        float rebound = restitution > 0 ? rebound_of(closing, gap, pull, restitution) : 0;
        // A point with a gap closes it in this substep, and bounces in the next.
        bool has_arrived = gap == 0 || gap < 0.25 * due[i] * clock.step;
        now.points[i].target = has_arrived ? (due[i] > 0 ? due[i] : rebound) : -gap / clock.step;
        if (i < now.count && now.points[i].target > 0) atomicOr(has_rebound, 1);
        now.rebounds[i] = has_arrived ? 0 : max(rebound, due[i]);
    }
    manifolds[index] = now;
}
