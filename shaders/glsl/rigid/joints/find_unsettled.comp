// One invocation marks a manifold's island, if it is a link's and the solves have left it closing too fast.
#version 450
#include <passflow/each.glsl>
#include "../../stepping/clock.glsl"
#include "../body.glsl"
#include "../manifold.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Bodies { Body bodies[]; };
readonly buffer Motions { Motion motions[]; };
readonly buffer Manifolds { Manifold manifolds[]; };
readonly buffer Roots { uint roots[]; };
buffer AreUnsettled { uint are_unsettled[]; };
buffer AnyUnsettled { uint any_unsettled; };

// The overlap that a substep may add, in thicknesses.
const float TOLERANCE = 0.002;

void each(uint index) {
    uint first = manifolds[index].body, second = manifolds[index].other;
    if (bodies[first].link == 0 && bodies[second].link == 0) return;
    float lack = 0;
    for (uint i = 0; i < manifolds[index].count; i++) {
        Point point = manifolds[index].points[i];
        vec3 velocity = relative_velocity(motions[first], motions[second], point.arm, bodies[first].position - bodies[second].position);
        lack = max(lack, point.target - dot(velocity, manifolds[index].normal));
    }
    if (lack * clock.step > TOLERANCE * manifolds[index].thickness) atomicOr(are_unsettled[roots[first]], 1), atomicOr(any_unsettled, 1);
}
