// One invocation finds whether an articulation has contacts to solve. If so, it takes back what was found without them.
#version 450
#include <passflow/each.glsl>
#include "../../stepping/clock.glsl"
#include "../lists.glsl"
#include "frame.glsl"
#include "node.glsl"
#include "progress.glsl"
#ifdef SLEEP
#include "../awake.glsl"
#endif

readonly buffer ClockBlock { Clock clock; };
readonly buffer Velocities { vec4 velocities[]; };
readonly buffer Spins { vec4 spins[]; };
readonly buffer Motions { Motion motions[]; };
readonly buffer States { JointState states[]; };
buffer Trials { JointState trials[]; };
buffer Frames { Frame frames[]; };
buffer Nodes { Node nodes[]; };
writeonly buffer Progresses { Progress progresses[]; };

void each(uint index) {
    Articulation own = articulations[index];
    Progress progress = Progress(UNTOUCHED, 0, 0, 0);
    for (uint link = own.links.x; link < own.links.y; link++) {
        uint body = joints[link].body;
        if (starts[body + 1] > starts[body]) progress.activity = TOUCHED;
    }
#ifdef SLEEP
    if (is_asleep(joints[own.links.x].body)) progress.activity = ASLEEP;
#endif
    progresses[index] = progress;
    if (progress.activity != TOUCHED) return;
    for (uint link = own.links.x; link < own.links.y; link++) {
        uint body = joints[link].body;
        // What impacts have added.
        Motion found = nodes[link].base, struck = motions[body];
        add(found, nodes[link].change, 1), add(struck, found, -1);
        add(nodes[link].base, struck, 1);
        nodes[link].guess = Motion(velocities[body].xyz, spins[body].xyz), trials[link] = states[link];
        nodes[link].added = mat3(0);
    }
    for (uint joint = own.closures.x; joint < own.closures.y; joint++) {
        trials[joint] = states[joint], frames[joint].impulses = states[joint].multipliers * clock.step;
    }
}
