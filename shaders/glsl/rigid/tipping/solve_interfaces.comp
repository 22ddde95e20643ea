// One invocation, or on a GPU with few interfaces one workgroup, finds how all that is above an interface would move as one body, on the points that touch there.
// In coordinates that make its inertia the identity, that is a projection of the momentum that it has lost.
#version 450
#include <passflow/index.glsl>
#include "../../stepping/clock.glsl"
#include "interface.glsl"
#include "../spatial.glsl"
#include "cone.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer SlotCount { uint slot_count; };
readonly buffer Next { uint next[]; };
buffer Stacks { Stack stacks[]; };
// Of the point where the root is.
writeonly buffer Changes { Motion changes[]; };

const uint ROUNDS = 20;
// As shares of what gravity adds in a step: a change that is too small to make, and a point that is as good as touching.
const float LEAST_CHANGE = 2e-3, TOUCHING = 0.01;
// The share of the change by which a point may be overrun.
const float TOLERANCE = 1e-3;

// As in `tipping.rs`.
const uint LANES = 32;
layout(local_size_x = LANES) in;

#ifdef PASSFLOW_WIDE
bool is_shared = slot_count * LANES <= pass_count();
#else
const bool is_shared = false;
#endif

// How fast a change overruns a point, and the impulse that opposes it there.
struct Overrun { float speed; uint rank; Motion impulse; };

shared Overrun overruns[LANES];

vec3 centre;
mat3 whitening;

Motion whitened(Motion impulse) {
    return Motion(impulse.linear, whitening * (impulse.angular - cross(centre, impulse.linear)));
}

Motion change_for(Motion projection) {
    vec3 spin = projection.angular * whitening;
    return Motion(projection.linear - cross(spin, centre), spin);
}

uint skipped(uint link, uint bodies) {
    for (; bodies > 0 && link != 0; bodies--) link = next[link - 1];
    return link;
}

// Ties go by the bodies' lists, whose order is fixed.
bool is_worse(float speed, uint rank, Overrun other) {
    return speed > other.speed || speed == other.speed && rank > other.rank;
}

// Among the bodies from `link` on, of which it takes one in every `stride`.
Overrun worst_from(uint link, uint stride, uint height, Motion change) {
    Overrun worst = Overrun(0, 0, STILL);
    while (link != 0) {
        for (uint body = link - 1, at = starts[body], end = starts[body + 1]; at < end; at++) {
            if (!is_in_interface(entries[at], height)) continue;
            for (uint index = entries[at].manifold, i = 0; i < manifolds[index].count; i++) {
                Prop prop = prop_of(body, index, i);
                vec3 velocity = velocity_at(change, prop.arm), push = normalize(opposing(prop, velocity));
                float speed = -dot(push, velocity);
                bool touches = prop.impulse != vec3(0) || prop.slack < TOUCHING * length(clock.gravity) * clock.step;
                if (touches && is_worse(speed, at, worst)) worst = Overrun(speed, at, impulse_at(push, prop.arm));
            }
        }
        link = skipped(link, stride);
    }
    return worst;
}

Overrun worst_of_all(Overrun own) {
    barrier();
    overruns[gl_LocalInvocationID.x] = own;
    barrier();
    Overrun worst = overruns[0];
    for (uint lane = 1; lane < LANES; lane++) {
        if (is_worse(overruns[lane].speed, overruns[lane].rank, worst)) worst = overruns[lane];
    }
    return worst;
}

void main() {
    uint slot = is_shared ? pass_group() : passflow_row_index(), lane = is_shared ? gl_LocalInvocationID.x : 0;
    if (slot >= slot_count || layers[slot].head == 0) return;
    uint root = roots[layers[slot].head - 1], height = heights[layers[slot].head - 1], end = slot + stacks[root].depth - height + 1;
    mat4 sum = mat4(0);
    for (uint above = slot; above < end; above++) {
        mat4 own = sums_of(layers[above]);
        if (own[0].w == 0) return;
        sum += own;
    }
    float mass = sum[0].w, least = LEAST_CHANGE * length(clock.gravity) * clock.step;
    sum /= mass, centre = sum[0].xyz;
    mat3 inertia = symmetric_matrix(sum[1].xyz, vec3(sum[1].w, sum[2].w, sum[3].w));
    whitening = inverse_root(inertia - point_inertia(centre), vec3(1e-5 * trace(inertia)));

    Motion projection = wanted = whitened(Motion(sum[2].xyz, sum[3].xyz));
    uint first = skipped(layers[slot].head, lane);
    for (uint round = 0; round < ROUNDS && normal_count < 6; round++) {
        float size = sqrt(dot_of(projection, projection));
        if (size < least) return;
        Motion change = change_for(projection);
        Overrun worst = worst_from(first, is_shared ? LANES : 1, height, change);
        if (is_shared) worst = worst_of_all(worst);
        if (worst.speed < TOLERANCE * size) {
            // More than gravity gives is what a blow has passed to the bodies below, which keep it.
            if (size > length(clock.gravity) * clock.step || lane > 0) return;
            changes[slot] = change;
            atomicMax(stacks[root].best, floatBitsToUint(mass * size * size) & ~HEIGHT_MASK | height);
            return;
        }
        projection = add_half_space(whitened(worst.impulse));
    }
}
