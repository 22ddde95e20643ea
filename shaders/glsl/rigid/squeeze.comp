// One invocation gives a body that colliders squeeze the pressure that they would build up.
//
// No motion undoes such an overlap, so the impulses of its correction cancel. They show where it is pressed.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"
#include "body.glsl"
#include "manifold.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Bodies { Body bodies[]; };
readonly buffer Manifolds { Manifold manifolds[]; };
buffer Kept { Manifold kept[]; };
buffer Corrections { Motion corrections[]; };

#include "gather.glsl"

// The whole force, for each kilogram, in N, and the overlap that gives it, in thicknesses.
const float FIRMEST = 1000, FULL_DEPTH = 0.002;
// The most that is left of the impulses' sum.
const float UNBALANCED = 0.3;

void each(uint body) {
    if (bodies[body].link != 0) return;
    uint first = starts[body + 1], end = first;
    while (first > starts[body] && is_collider(entries[first - 1].partner)) first--;
    Motion net = STILL;
    float total = 0, depth = 0;
    for (uint at = first; at < end; at++) {
        uint index = entries[at].manifold;
        Motion own = impulse_on(body, index);
        add(net, own, 1);
        total += length(own.linear);
        for (uint i = 0; i < kept[index].count; i++) depth = max(depth, -kept[index].points[i].gap / kept[index].thickness);
    }
    if (length(net.linear) >= UNBALANCED * total) return;
    // What is left would only walk it across their faces.
    corrections[body] = STILL;
    float preload = FIRMEST * min(depth / FULL_DEPTH, 1) * clock.step / bodies[body].inverse_mass;
    for (uint at = first; at < end; at++) {
        uint index = entries[at].manifold;
        kept[index].preload = preload * length(impulse_on(body, index).linear) / (total * kept[index].count);
    }
}
