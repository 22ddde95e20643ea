// One invocation finds how all that is above a joint would move as one body, on the points that touch there.
// In coordinates that make its inertia the identity, that is a projection of the momentum that it has lost.
#version 450
#include <passflow/each.glsl>
#include "../../stepping/clock.glsl"
#include "joint.glsl"
#include "../spatial.glsl"
#include "cone.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Heads { uint heads[]; };
readonly buffer Next { uint next[]; };
// As in `sum_layers.comp`.
readonly buffer Sums { mat4 sums[]; };
buffer Stacks { Stack stacks[]; };
// Of the point where the root is.
writeonly buffer Changes { Motion changes[]; };

const uint ROUNDS = 20;
// As shares of what gravity adds in a step: a change that is too small to make, and a point that is as good as touching.
const float LEAST_CHANGE = 2e-3, TOUCHING = 0.01;
// The share of the change by which a point may be overrun.
const float TOLERANCE = 1e-3;

vec3 centre;
mat3 whitening;

Motion whitened(Motion impulse) {
    return Motion(impulse.linear, whitening * (impulse.angular - cross(centre, impulse.linear)));
}

Motion change_for(Motion projection) {
    vec3 spin = projection.angular * whitening;
    return Motion(projection.linear - cross(spin, centre), spin);
}

// Returns how fast a `change` overruns its worst point, and the impulse that opposes it there.
float find_worst(uint slot, uint height, Motion change, out Motion impulse) {
    float worst = 0;
    uint rank = 0;
    for (uint link = heads[slot]; link != 0; link = next[link - 1]) {
        for (uint body = link - 1, at = starts[body], end = starts[body + 1]; at < end; at++) {
            if (!is_in_joint(entries[at], height)) continue;
            for (uint index = entries[at].manifold, i = 0; i < manifolds[index].count; i++) {
                Prop prop = prop_of(body, index, i);
                vec3 velocity = velocity_at(change, prop.arm), push = normalize(opposing(prop, velocity));
                float overrun = -dot(push, velocity);
                bool touches = prop.impulse != vec3(0) || prop.slack < TOUCHING * length(clock.gravity) * clock.step;
                // Ties go by the bodies' lists, whose order is fixed.
                if (touches && (overrun > worst || overrun == worst && at > rank)) worst = overrun, rank = at, impulse = impulse_at(push, prop.arm);
            }
        }
    }
    return worst;
}

void each(uint slot) {
    if (heads[slot] == 0) return;
    uint root = roots[heads[slot] - 1], height = heights[heads[slot] - 1], end = slot + stacks[root].depth - height + 1;
    mat4 sum = mat4(0);
    for (uint above = slot; above < end; above++) {
        if (sums[above][0].w == 0) return;
        sum += sums[above];
    }
    float mass = sum[0].w, least = LEAST_CHANGE * length(clock.gravity) * clock.step;
    sum /= mass, centre = sum[0].xyz;
    mat3 inertia = symmetric_matrix(sum[1].xyz, vec3(sum[1].w, sum[2].w, sum[3].w));
    whitening = inverse_root(inertia - point_inertia(centre), vec3(1e-5 * trace(inertia)));

    Motion projection = wanted = whitened(Motion(sum[2].xyz, sum[3].xyz)), impulse;
    for (uint round = 0; round < ROUNDS && normal_count < 6; round++) {
        float size = sqrt(dot_of(projection, projection));
        if (size < least) return;
        Motion change = change_for(projection);
        if (find_worst(slot, height, change, impulse) < TOLERANCE * size) {
            // More than gravity gives is what a blow has passed to the bodies below, which keep it.
            if (size > length(clock.gravity) * clock.step) return;
            changes[slot] = change;
            atomicMax(stacks[root].best, floatBitsToUint(mass * size * size) & ~HEIGHT_MASK | height);
            return;
        }
        projection = add_half_space(whitened(impulse));
    }
}
