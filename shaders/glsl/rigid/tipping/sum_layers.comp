// One invocation adds to its layer a body's mass, its moments, and the momentum that contact has taken from it, all
// about the island's root. It first runs to find the ranges of those sums.
#version 450
#include <passflow/each.glsl>
#include "../../stepping/clock.glsl"
#include "../spatial.glsl"
#include "layer.glsl"
#include "stack.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Roots { uint roots[]; };
readonly buffer Bodies { Body bodies[]; };
readonly buffer Motions { Motion motions[]; };
readonly buffer Unhindered { Motion unhindered[]; };
readonly buffer Heights { uint heights[]; };
readonly buffer Stacks { Stack stacks[]; };
buffer Layers { Layer layers[]; };
buffer Next { uint next[]; };
layout(push_constant) uniform Constants { uint has_ranges; };

// Nothing under a wider layer than this tips as one body.
const uint WIDEST = 8192;
const float SAMPLE = 32;

mat4 terms_of(uint body) {
    Spatial own = inertia_of(bodies[body]);
    float mass = own.linear[0][0];
    vec3 arm = bodies[body].position - bodies[roots[body]].position;
    mat3 inertia = own.angular + mass * point_inertia(arm);
    Motion lost = unhindered[body];
    add(lost, motions[body], -1);
    Motion taken = impulse_at(mass * lost.linear, arm);
    taken.angular += own.angular * lost.angular;
    vec3 diagonal = diagonal_of(inertia), off = off_diagonal_of(inertia);
    return mat4(mass * vec4(arm, 1), vec4(diagonal, off.x), vec4(taken.linear, off.y), vec4(taken.angular, off.z));
}

void each(uint body) {
    Stack stack = stacks[roots[body]];
    if (stack.depth == 0 || heights[body] == 0) return;
    uint slot = stack.first + heights[body] - 1;
    mat4 terms = terms_of(body);
    if (has_ranges == 0) {
        atomicAdd(layers[slot].count, 1);
        [[unroll]] for (int i = 0; i < 16; i++) atomicMax(layers[slot].bounds[i / 4][i % 4], floatBitsToUint(abs(terms[i / 4][i % 4])));
        return;
    }
    uint count = layers[slot].count, hash = (body + floatBitsToUint(clock.time)) * 2654435761u;
    if (count > WIDEST) return;
    uvec4 bounds[4] = layers[slot].bounds;
    [[unroll]] for (int i = 0; i < 16; i++) {
        atomicAdd(layers[slot].sums[i / 4][i % 4], to_fixed(terms[i / 4][i % 4], range_of(bounds[i / 4][i % 4], count)));
    }
    if (float(hash >> 16) * count < SAMPLE * 65536) next[body] = atomicExchange(layers[slot].head, body + 1);
}
