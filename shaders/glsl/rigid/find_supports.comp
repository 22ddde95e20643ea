// One invocation finds which side of a manifold stands on the other, and starts the first layer with
// a body that stands on a collider.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"
#include "body.glsl"
#include "climb.glsl"
#include "copies.glsl"
#include "manifold.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Bodies { Body bodies[]; };
buffer Manifolds { Manifold manifolds[]; };
layout(push_constant) uniform Constants { uint partitions; };

void each(uint index) {
    Manifold manifold = manifolds[index];
    float gravity = length(clock.gravity), rise = -dot(clock.gravity, manifold.normal);
    bool touches = false;
    for (uint i = 0; i < 4; i++) {
        Point point = manifold.points[i];
        touches = touches || i < manifold.count && (point.impulse != vec3(0) || -point.target < gravity * clock.step);
    }
    // A link is in no stack, since it cannot be solved apart from the others.
    if (bodies[manifold.body].link != 0 || bodies[manifold.other].link != 0) return;
    uint first = copy_of(manifold.body) % partitions * (layers.length() / partitions);
    // Friction holds up what colliders squeeze.
    if (manifold.preload > 0 && gravity > 0) reach(manifold.body, 1, first, first);
    if (!touches || abs(rise) <= STEEPEST_SUPPORT * gravity) return;
    manifolds[index].upper = rise > 0 ? manifold.body : manifold.other;
    if (rise > 0 && manifold.other >= heights.length()) reach(manifold.body, 1, first, first);
}
