// An iteration of projected Gauss-Seidel has a stage for each colour, one for the pairs with none, and one for
// the bodies. With `NESTEROV` a fourth comes before them. This is the `STAGE`, or with `ONE_GROUP` all those of several iterations.
#version 450
#include "relax.glsl"
#include "gather.glsl"

readonly buffer Sizes { uint sizes[]; };
readonly buffer Members { uint members[]; };
readonly buffer LeftCount { uint left_count; };
readonly buffer Left { uint left[]; };
readonly buffer Crowding { uint crowding[]; };
readonly buffer Unhindered { Motion unhindered[]; };
readonly buffer VelocityResiduals { Motion velocity_residuals[]; };
STAGED buffer Motions { Motion motions[]; };

#include "nesterov.glsl"

// Takes the manifolds of the pair that starts `at` an entry in turn. With no colour, each body has only its share
// of its mass (Tonge et al. 2012), and feels the impulses later.
void relax_pair(uint at, bool has_colour) {
    uint index = entries[at].manifold, body = manifolds[index].body, other = entries[at].partner;
    if (manifolds[index].count == 0 || is_solved(body)) return;
    Motion first = motions[body], second = motions[other];
    vec2 split = has_colour ? vec2(1) : vec2(crowding[body], crowding[other]);
    for (uint end = starts[body + 1]; at < end && entries[at].partner == other; at++) relax(entries[at].manifold, split, first, second);
    if (has_colour) motions[body] = first, motions[other] = second;
}

// No two pairs of one colour share a body.
void relax_coloured(uint colour, uint i) {
    relax_pair(members[colour * (members.length() / sizes.length()) + i], true);
}

// Gives it the impulses of the pairs with no colour, and relaxes its manifolds with colliders.
void relax_body(uint body) {
    if (bodies[body].link != 0 || is_solved(body)) return;
    Motion motion = motions[body];
    if (crowding[body] > 0) motion = gathered_motion(body, unhindered[body], velocity_residuals[body]);
    for (uint first = starts[body], at = starts[body + 1]; at > first && is_collider(entries[at - 1].partner); at--) {
        uint index = entries[at - 1].manifold;
        Motion collider = unhindered[manifolds[index].other];
        relax(index, vec2(1), motion, collider);
    }
    motions[body] = motion;
}

#ifdef ONE_GROUP
layout(local_size_x = LANES) in;
layout(push_constant) uniform Constants { uint iteration; uint iterations; };

#ifdef PARTITIONS
// The bodies of each, and then `NONE`.
readonly buffer Partitions { uint partitions[]; };

// The list of those is all the partitions', so each is found from its first body.
void relax_left_of(uint body) {
    for (uint at = starts[body], end = starts[body + 1]; at < end && !is_collider(entries[at].partner); at++) {
        uint index = entries[at].manifold;
        bool is_left = manifolds[index].body == body && manifolds[index].colour == NONE && starts_pair(body, at);
        if (is_left && bodies[entries[at].partner].link == 0) relax_pair(at, false);
    }
}

#define own_count() (partitions.length() / (sizes.length() / COLOURS))
#define own_body(i) partitions[gl_WorkGroupID.x * own_count() + (i)]
#else
#define own_count() crowding.length()
#define own_body(i) (i)
#endif

void iterate(uint iteration) {
    uint lane = gl_LocalInvocationID.x, first = gl_WorkGroupID.x * COLOURS;
#ifdef NESTEROV
    for (uint i = lane; i < own_count(); i += LANES) {
        if (own_body(i) != NONE) extrapolate(own_body(i), iteration);
    }
    end_stage();
#endif
    for (uint colour = first; colour < first + COLOURS; colour++) {
        if (sizes[colour] == 0) continue;
        for (uint i = lane; i < sizes[colour]; i += LANES) relax_coloured(colour, i);
        end_stage();
    }
#ifdef PARTITIONS
    for (uint i = lane; i < own_count() && left_count > 0; i += LANES) {
        uint body = own_body(i);
        if (body != NONE && crowding[body] > 0 && bodies[body].link == 0) relax_left_of(body);
    }
#else
    for (uint i = lane; i < left_count; i += LANES) relax_pair(left[i], false);
#endif
    end_stage();
    for (uint i = lane; i < own_count(); i += LANES) {
        if (own_body(i) != NONE) relax_body(own_body(i));
    }
    end_stage();
}

void main() {
    for (uint step = 0; step < iterations; step++) iterate(iteration + step);
}
#else
#include <passflow/each.glsl>

layout(push_constant) uniform Constants { uint iteration; uint colour; };

void each(uint i) {
    if (STAGE == 0 && i < sizes[colour]) relax_coloured(colour, i);
    if (STAGE == 1) relax_pair(left[i], false);
    if (STAGE == 2) relax_body(i);
    if (STAGE == 3) extrapolate(i, iteration);
}
#endif
