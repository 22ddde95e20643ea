// One invocation gives an articulation, or else a free body that one touches, the impulses of all its manifolds.
#version 450
#include <passflow/each.glsl>
#include "ownership.glsl"
#include "progress.glsl"
#include "tree.glsl"

readonly buffer Bodies { Body bodies[]; };
readonly buffer Manifolds { Manifold manifolds[]; };
buffer Progresses { Progress progresses[]; };
readonly buffer Unhindered { Motion unhindered[]; };
readonly buffer VelocityResiduals { Motion velocity_residuals[]; };
buffer Motions { Motion motions[]; };
buffer Frames { Frame frames[]; };

#include "../gather.glsl"
#define CLOSURE_ACCESS readonly
#include "closures.glsl"

// Those of a link's manifolds that press, and whose impulses it feels only after a sweep.
uint count_waiting(uint link) {
    uint body = joints[link].body, count = 0;
    for (uint at = starts[body], end = starts[body + 1]; at < end && !is_collider(entries[at].partner); at++) {
        uint index = entries[at].manifold;
        uvec2 links = uvec2(link_of(bodies[manifolds[index].body]), link_of(bodies[manifolds[index].other]));
        if (owner_of(links) != link || is_self_contact(links)) count += uint(impulse_on(body, index).linear != vec3(0));
    }
    return count;
}

// Whether a body is free, and touches an articulation that is being solved.
bool is_swept(uint body) {
    bool is = false;
    for (uint at = starts[body], end = starts[body + 1]; at < end && bodies[body].link == 0 && !is_collider(entries[at].partner); at++) {
        uint link = link_of(bodies[entries[at].partner]);
        if (link != NONE) is = is || progresses[joints[link].articulation].activity == TOUCHED;
    }
    return is;
}

void each(uint index) {
    if (index >= articulations.length()) {
        uint body = index - articulations.length();
        if (is_swept(body)) motions[body] = gathered_motion(body, unhindered[body], velocity_residuals[body]);
        return;
    }
    if (progresses[index].activity != TOUCHED) return;
    Articulation own = articulations[index];
    uint waiting = 1;
    for (uint link = own.links.x; link < own.links.y; link++) {
        nodes[link].received = nodes[link].memory;
        add(nodes[link].received, total_impulse_on(joints[link].body), 1);
        waiting += count_waiting(link);
    }
    progresses[index].crowding = waiting;
    solve_articulation(own);
    for (uint link = own.links.x; link < own.links.y; link++) motions[joints[link].body] = motion_of(link);
}
