// One invocation gives an articulation, or else a free body that one touches, the impulses of all its manifolds.
#version 450
#include <passflow/each.glsl>
#include "progress.glsl"
#include "tree.glsl"

readonly buffer Bodies { Body bodies[]; };
readonly buffer Manifolds { Manifold manifolds[]; };
readonly buffer Progresses { Progress progresses[]; };
readonly buffer Crowding { uint crowding[]; };
readonly buffer Unhindered { Motion unhindered[]; };
readonly buffer VelocityResiduals { Motion velocity_residuals[]; };
buffer Motions { Motion motions[]; };
buffer Frames { Frame frames[]; };
// The least active that it serves.
layout(push_constant) uniform Constants { uint activity; };

#include "../gather.glsl"
#define CLOSURE_ACCESS readonly
#include "closures.glsl"

void each(uint index) {
    if (index >= articulations.length()) {
        uint body = index - articulations.length();
        if (bodies[body].link == 0 && crowding[body] > 0) motions[body] = gathered_motion(body, unhindered[body], velocity_residuals[body]);
        return;
    }
    if (progresses[index].activity > activity) return;
    Articulation own = articulations[index];
    for (uint link = own.links.x; link < own.links.y; link++) {
        nodes[link].received = nodes[link].memory;
        add(nodes[link].received, total_impulse_on(joints[link].body), 1);
    }
    solve_articulation(own);
    for (uint link = own.links.x; link < own.links.y; link++) motions[joints[link].body] = motion_of(link);
}
