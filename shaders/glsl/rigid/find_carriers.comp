// One invocation notes a moving collider that an island stands on.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"
#include "body.glsl"
#include "island.glsl"
#include "manifold.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Manifolds { Manifold manifolds[]; };
readonly buffer Motions { Motion motions[]; };
buffer Carriers { uint carriers[]; };

void each(uint index) {
    uint body = manifolds[index].body, other = manifolds[index].other;
    bool is_under = -dot(clock.gravity, manifolds[index].normal) > STEEPEST_SUPPORT * length(clock.gravity);
    if (other >= roots.length() && is_under && motions[other] != STILL) atomicMax(carriers[roots[body]], other);
}
