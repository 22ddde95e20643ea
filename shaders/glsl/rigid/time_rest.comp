// One invocation finds how long a body has rested under the same forces and contacts. Unless that is long, it
// keeps its island awake.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"
#include "body.glsl"
#include "geometry.glsl"
#include "lists.glsl"

// What a body depended on when it came to rest.
struct Rest {
    // What a substep's forces add to its velocity and its spin.
    vec3 linear;
    float inverse_mass;
    vec3 angular;
    uint manifolds;
    // The sums of its manifolds' least gaps, and of their frictions.
    float gaps;
    float frictions;
    float time;
};

readonly buffer ClockBlock { Clock clock; };
readonly buffer Bodies { Body bodies[]; };
readonly buffer Motions { Motion motions[]; };
readonly buffer Velocities { vec4 velocities[]; };
readonly buffer Spins { vec4 spins[]; };
readonly buffer Manifolds { Manifold manifolds[]; };
readonly buffer Roots { uint roots[]; };
#ifdef JOINTS
// As in `joints/start.comp`.
readonly buffer Applied { Motion applied[]; };
readonly buffer AreDriven { uint are_driven[]; };
#endif
buffer Rests { Rest rests[]; };
buffer AreAwake { uint are_awake[]; };
buffer AnyAwake { uint any_awake; };

// It must stay under this many thicknesses a second for this long, in s.
const float STILL_SPEED = 5e-4, DELAY = 0.5;
// The share by which its forces may change.
const float STEADY = 1e-4;

void each(uint body) {
    Motion motion = motions[body];
    bool is_link = bodies[body].link != 0, is_driven = false;
#ifdef JOINTS
    if (is_link) motion = applied[body], is_driven = are_driven[body] != 0;
#endif
    vec3 velocity = velocities[body].xyz, spin = spins[body].xyz;
    uint first = starts[body], end = starts[body + 1];
    Rest now = Rest(motion.linear - velocity, bodies[body].inverse_mass, motion.angular - spin, end - first, 0, 0, 0), then = rests[body];
    float thickness = geometries[bodies[body].geometry].thickness, slop = 0;
    bool is_still = !is_driven && length(velocity) + length(spin) * thickness < STILL_SPEED * thickness, is_held = is_link;
    for (uint at = first; at < end && is_still; at++) {
        Manifold manifold = manifolds[entries[at].manifold];
        float gap = manifold.points[0].gap;
        for (uint i = 0; i < manifold.count; i++) {
            gap = min(gap, manifold.points[i].gap), is_held = is_held || manifold.points[i].impulse != vec3(0);
        }
        now.gaps += gap, now.frictions += manifold.friction + manifold.rolling, slop += manifold.slop;
        is_still = manifold.preload == 0 && (!is_collider(manifold.other) || motions[manifold.other] == STILL);
    }
    float change = distance(now.linear, then.linear) + distance(now.angular, then.angular) * thickness;
    bool is_same = change <= STEADY * length(then.linear) && now.inverse_mass == then.inverse_mass
        && now.manifolds == then.manifolds && abs(now.gaps - then.gaps) <= 4 * slop && now.frictions == then.frictions;
    if (is_still && is_held && is_same) now = then, now.time = min(then.time + clock.step, DELAY);
    rests[body] = now;
    if (now.time < DELAY) atomicOr(are_awake[roots[body]], 1), atomicOr(any_awake, 1);
}
