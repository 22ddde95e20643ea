// One invocation sees whether a pair is where two solids strike each other, and when.
#version 450
#include <passflow/each.glsl>
#include "../soft_body/impact.glsl"
#include "../stepping/clock.glsl"
#include "carriers.glsl"
#include "node.glsl"
#include "pair.glsl"

uniform Timing { vec3 gravity; float frame_time; } timing;
readonly buffer ClockBlock { Clock clock; };
readonly buffer Pairs { Pair pairs[]; };
readonly buffer Pressed { uint pressed[]; };
// Through the clock's step.
readonly buffer Paths { vec4 paths[]; };
// Of each body, with its mass in `w`. The last is the colliders', and is zero.
readonly buffer Momenta { vec4 momenta[]; };
// As in `limit_step.comp`.
buffer Clashes { uvec2 clashes[]; };
// Of the corners of the rigid bodies, if there are any. Their nodes start at `first`.
readonly buffer Masses { float masses[]; };
layout(push_constant) uniform Constants { float thickness; uint first; };

// That of a node's body, or where that is rigid its own.
vec3 velocity_of(uint node) {
    vec4 momentum = momenta[nodes[node].body];
    return nodes[node].wireframe == 0 ? paths[node].xyz / clock.step : momentum.xyz / max(momentum.w, 1e-30);
}

void each(uint i) {
    Pair pair = pairs[pressed[i]];
    Node own = nodes[pair.nodes.x], other = nodes[pair.nodes.w];
    if (!moves_kind(pair.nodes, pair.weights, 1)) return;
    if (is_pull(pair) || own.wireframe == OF_CLOTH || other.wireframe == OF_CLOTH) return;
    vec3 motion = RELATIVE(paths, pair), passing = velocity_of(pair.nodes.w) - velocity_of(pair.nodes.x);
    float closing = -dot(pair.normal, motion), least = least_impact_speed(timing.gravity, timing.frame_time, thickness);
    if (closing < least * clock.step || dot(pair.normal, passing) < max(least, ROLLING * length(passing))) return;
    uint after = floatBitsToUint(1 - mix(clock.end, clock.start, clamp(strain_after(pair, motion).depth / closing, 0, 1)));
    atomicMax(clashes[own.body].x, after);
    atomicMax(clashes[other.body].x, after);
    if (own.wireframe != 0 && other.wireframe != 0) return;

    Node solid = nodes[own.wireframe == 0 ? pair.nodes.w : pair.nodes.x];
    float mass = 4 * masses[carriers[(own.wireframe == 0 ? pair.nodes.x : pair.nodes.w) - first].corners.x];
    atomicMax(clashes[solid.body].y, floatBitsToUint(sqrt(solid.elasticity * solid.mobility / (1 + mass * solid.mobility))));
}
