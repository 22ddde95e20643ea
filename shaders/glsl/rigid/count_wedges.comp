// One invocation counts a manifold for its island, if two bodies press on each other at a slant there.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"
#include "manifold.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Roots { uint roots[]; };
readonly buffer Manifolds { Manifold manifolds[]; };
buffer Wedges { uint wedges[]; };

// Cosines of the angle from the upright.
const vec2 SLANTS = vec2(0.25, 0.95);

void each(uint index) {
    vec2 bounds = SLANTS * length(clock.gravity);
    float rise = abs(dot(clock.gravity, manifolds[index].normal));
    if (manifolds[index].other >= roots.length() || rise <= bounds.x || rise >= bounds.y) return;
    bool presses = false;
    for (uint i = 0; i < manifolds[index].count; i++) presses = presses || manifolds[index].points[i].impulse != vec3(0);
    if (presses) atomicAdd(wedges[roots[manifolds[index].body]], 1);
}
