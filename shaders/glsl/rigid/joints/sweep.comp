// One invocation takes an articulation's manifolds through an iteration of projected Gauss-Seidel. Each impulse
// is felt through the joints before the next is found.
#version 450
#define JOINTS
#include <passflow/each.glsl>
#include "tree.glsl"
#include "../relax.glsl"
#include "../gather.glsl"
#include "mobility.glsl"
#include "ownership.glsl"
#include "progress.glsl"

readonly buffer Motions { Motion motions[]; };
readonly buffer Crowding { uint crowding[]; };
readonly buffer Progresses { Progress progresses[]; };

// What an iteration keeps of impulses that can move nothing, so that rounding does not pile them up.
const float FADING = 0.9;

// Two links that motors hold would press far past those motors' limits, and take many iterations to ease off. So each
// counts as giving way by this share of what it would alone.
const float GIVE = 0.03;

float split_of(uint body, uint link) {
    if (link != NONE) return progresses[joints[link].articulation].crowding + 1;
    return is_collider(body) ? 1 : crowding[body];
}

void fade_if_immovable(uint index, uint link) {
    vec2 least = articulations[joints[link].articulation].least_mobility;
    for (uint i = 0; i < manifolds[index].count; i++) {
        Motion push = impulse_at(manifolds[index].normal, manifolds[index].points[i].arm);
        if (dot_of(push, times(nodes[link].mobility, push)) < least.x) manifolds[index].points[i].impulse *= FADING;
    }
}

void relax_owned(uint index, uint link) {
    uvec2 sides = uvec2(manifolds[index].body, manifolds[index].other);
    uvec2 links = uvec2(link_of(bodies[sides.x]), link_of(bodies[sides.y]));
    if (owner_of(links) != link || manifolds[index].count == 0) return;
    Motion first = motions[sides.x], second = motions[sides.y], impulse = STILL;
    vec2 split = vec2(split_of(sides.x, links.x), split_of(sides.y, links.y));
    own_share = links.x != NONE && links.y != NONE ? GIVE : 0;
    bool is_at_once = !is_self_contact(links);
    if (is_at_once) {
        walk_to(link);
        if (links.x == link) first = motion_of(link), split.x = 1;
        else second = motion_of(link), split.y = 1;
    }
    add(impulse, impulse_on(joints[link].body, index), -1);
    if (is_collider(sides.y)) fade_if_immovable(index, link);
    relax(index, split, first, second);
    add(impulse, impulse_on(joints[link].body, index), 1);
    if (is_at_once) apply_at_cursor(impulse);
}

void each(uint index) {
    if (progresses[index].activity != TOUCHED) return;
    uvec2 links = articulations[index].links;
    cursor = links.x;
    for (uint link = links.x; link < links.y; link++) {
        uint body = joints[link].body;
        for (uint at = starts[body], end = starts[body + 1]; at < end; at++) relax_owned(entries[at].manifold, link);
    }
}
