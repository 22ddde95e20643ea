// One invocation sees whether a pair is where two solids strike each other, and when.
#version 450
#include <passflow/each.glsl>
#include "../soft_body/impact.glsl"
#include "node.glsl"
#include "pair.glsl"

uniform Timing { vec3 gravity; float frame_time; } timing;
readonly buffer Pairs { Pair pairs[]; };
readonly buffer Pressed { uint pressed[]; };
// Through a whole frame.
readonly buffer Paths { vec4 paths[]; };
// Of each body, with its mass in `w`. The last is the colliders', and is zero.
readonly buffer Momenta { vec4 momenta[]; };
// As in `limit_step.comp`.
buffer Clashes { uint clashes[]; };
layout(push_constant) uniform Constants { float thickness; };

vec3 velocity_of(uint body) {
    return momenta[body].xyz / max(momenta[body].w, 1e-30);
}

void each(uint i) {
    Pair pair = pairs[pressed[i]];
    Node own = nodes[pair.nodes.x], other = nodes[pair.nodes.w];
    if (is_pull(pair) || own.wireframe != OF_SOLIDS || other.wireframe != OF_SOLIDS) return;
    vec3 motion = RELATIVE(paths, pair), passing = velocity_of(other.body) - velocity_of(own.body);
    float closing = -dot(pair.normal, motion), least = least_impact_speed(timing.gravity, timing.frame_time, thickness);
    if (closing < least * timing.frame_time || dot(pair.normal, passing) < max(least, ROLLING * length(passing))) return;
    uint after = floatBitsToUint(clamp(strain_after(pair, motion).depth / closing, 0, 1));
    atomicMax(clashes[own.body], after);
    atomicMax(clashes[other.body], after);
}
