// One invocation keeps a joint's state for the next substep, and turns it into the problem of correcting positions: its
// locked rows undo the errors that the new velocities would leave.
#version 450
#extension GL_EXT_control_flow_attributes : require
#include <passflow/each.glsl>
#include "../../stepping/clock.glsl"
#include "../geometry.glsl"
#include "../tumbling.glsl"
#include "drive.glsl"
#include "frame.glsl"
#include "node.glsl"
#include "progress.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Bodies { Body bodies[]; };
readonly buffer Spins { vec4 spins[]; };
readonly buffer Motions { Motion motions[]; };
readonly buffer Progresses { Progress progresses[]; };
readonly buffer Trials { JointState trials[]; };
buffer States { JointState states[]; };
buffer Frames { Frame frames[]; };
buffer Nodes { Node nodes[]; };

// In radians, and in lengths of the joint's arms. A longer correction is far from linear, and takes several substeps.
const float LONGEST = 0.2;

Placement placement_at_end(uint index) {
    if (index == NONE) return ORIGIN;
    Body body = bodies[index];
    Motion motion = motions[index];
    uint link = link_of(body);
    vec4 turn = turned(vec4(0, 0, 0, 1), motion.angular * clock.step);
    if (link != NONE) {
        vec3 momentum = inertia_of(geometries[body.geometry], quaternion_to_matrix(body.rotation)) * motion.angular;
        turn = tumbled(nodes[link].principal, nodes[link].turn_rates, vec4(0, 0, 0, 1), momentum);
    }
    return Placement(body.position + motion.linear * clock.step, quaternion_product(turn, body.rotation));
}

Rows positions_at_end(uint index) {
    Joint joint = joints[index];
    Frame frame;
    place_frame(joint, placement_at_end(joint.sides.x), placement_at_end(joint.sides.y), ROW(frames[index].positions, 3), frame);
    return frame.positions;
}

// What each row lacks of the position that it must have, if it is locked.
Rows lacks_of(uint index, Rows positions) {
    Joint joint = joints[index];
    Rows lacks = -positions;
    uint main = main_row(joint.kind);
    float position = ROW(positions, main);
    if (joint.kind != FIXED) ROW(lacks, main) = clamp(position, joint.limits.x, joint.limits.y) - position;
    if (joint.kind == BALL) lacks[1].y = clamp(positions[1].y, joint.twist_limits.x, joint.twist_limits.y) - positions[1].y;
    return lacks;
}

void each(uint index) {
    if (progresses[joints[index].articulation].activity == ASLEEP) return;
    JointState state = trials[index];
    Frame frame = frames[index];
    uint kind = joints[index].kind, main = main_row(kind);
    Rows positions, lacks = unit_row(0) * joints[index].start;
    // A mimic takes the positions of both its joints.
    for (uint at = 0; at < (kind == MIMIC ? 2 : 1); at++) {
        uint joint = kind == MIMIC ? joints[index].sides[at] : index;
        positions = positions_at_end(joint);
        lacks[0].x += ROW(positions, main_row(joints[joint].kind)) * (at == 0 ? joints[index].multiplier : -1);
    }
    if (kind != MIMIC) lacks = lacks_of(index, positions);
    if (kind < FLOATING && kind != FIXED) {
        state.position = ROW(positions, main);
        uvec2 sides = joints[index].sides;
        Rows rates = rates_of(frame, sides.x == NONE ? STILL : motions[sides.x], motions[sides.y]) + frame.curvatures;
        vec2 strain = vec2(state.position - joints[index].rest, kind == BALL ? positions[1].y : 0);
        state.velocity = ROW(rates, main);
        state.energy = state.is_broken != 0 ? 0 : joints[index].stiffness * dot(strain, strain) / 2;
    }
    state.has_started = 1, state.impedances = frame.impedances, state.drive = bits_of(drives[index]);
    if (index < nodes.length()) state.spin_change = motions[joints[index].body].angular - spins[joints[index].body].xyz;
    states[index] = state;

    [[unroll]] for (uint k = 0; k < 6; k++) if (ROW(frame.impedances, k) != LOCKED) ROW(lacks, k) = 0;
    float arms = kind == MIMIC ? 1 : length(frame.arms[0]) + length(frame.arms[1]) + length(frame.gap);
    Rows rates = lacks / (clock.step * max(max(length(lacks[0]) / max(arms, 1e-30), length(lacks[1])) / LONGEST, 1));
    frames[index].drives = rates, frames[index].curvatures = frames[index].impulses = frames[index].priors = Rows(0);
    if (index >= nodes.length()) return;
    nodes[index].base = nodes[index].memory = STILL, nodes[index].offset = motion_from(frame, uint(sense_of(index) > 0), rates);
    for (uint k = 0; k < uint(nodes[index].count); k++) nodes[index].freedoms[k].drive = 0;
}
