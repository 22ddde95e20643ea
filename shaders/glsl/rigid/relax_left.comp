// One invocation relaxes a manifold that has no colour, against its share of each body's mass
// (Tonge et al. 2012). `relax_body.comp` then moves the bodies.
#version 450
#include <passflow/each.glsl>
#include "relax.glsl"

readonly buffer Left { uint left[]; };
readonly buffer Crowding { uint crowding[]; };
readonly buffer Motions { Motion motions[]; };

void each(uint i) {
    uint body = manifolds[left[i]].body, other = manifolds[left[i]].other;
    Motion first = motions[body], second = motions[other];
    relax(left[i], vec2(crowding[body], crowding[other]), first, second);
}
