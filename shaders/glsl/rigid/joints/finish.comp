// One invocation closes an articulation's joints where its links have ended, and keeps their states for the next substep.
//
// The solve leaves them open by little, unless a link has turned fast or something else has moved it. Newton's method then
// finds the least motion that closes them, weighted by the inertias. Velocities do not change.
#version 450
#include <passflow/each.glsl>
#include <passflow/float.glsl>
#include "drive.glsl"
#include "progress.glsl"
#include "tree.glsl"
#include "placement.glsl"

readonly buffer Bodies { Body bodies[]; };
// They are all still.
readonly buffer Motions { Motion motions[]; };
readonly buffer Trials { JointState trials[]; };
readonly buffer Progresses { Progress progresses[]; };
buffer States { JointState states[]; };
buffer Frames { Frame frames[]; };
layout(push_constant) uniform Constants { uint first_round; uint end_round; };

#include "closures.glsl"
#include "closure_mobility.glsl"

// In radians, and in lengths of a joint's arms.
const float TOLERANCE = 1e-5;
// As in `passes.rs`.
const uint ROUNDS = 8;
// In radians. A longer turn is far from linear.
const float MOST_TURN = 0.3;

// What each row lacks of the position that it must have, if it is locked.
Rows lacks_of(uint index) {
    Joint joint = joints[index];
    Rows positions = frames[index].positions, lacks = -positions, main = unit_row(main_row(joint.kind));
    if (joint.kind == MIMIC) {
        vec2 ends;
        for (uint at = 0; at < 2; at++) ends[at] = ROW(frames[joint.sides[at]].positions, main_row(joints[joint.sides[at]].kind));
        return main * (joint.start + joint.multiplier * ends.x - ends.y);
    }
    if (joint.kind != FIXED) lacks += main * clamp(dot_of(positions, main), joint.limits.x, joint.limits.y);
    if (joint.kind == BALL) lacks[1].y += clamp(positions[1].y, joint.twist_limits.x, joint.twist_limits.y);
    return lacks;
}

// Makes those its drives, and returns whether any is too large.
bool measure(uint index) {
    Frame frame = frames[index];
    Joint joint = joints[index];
    float tolerance = TOLERANCE;
    if (joint.kind != MIMIC) {
        Placement second = placement_of(joint.sides.y);
        place_frame(joint, placement_of(joint.sides.x), second, ROW(frame.positions, 3), frame);
        frames[index] = frame;
        tolerance = TOLERANCE * (length(joint.anchors[1]) + length(frame.gap)) + 4 * FLOAT_EPSILON * (length(second.centre) + length(frame.arms[0]));
    }
    Rows lacks = lacks_of(index);
    for (uint part = 0; part < 2; part++) lacks[part] = mix(vec3(0), lacks[part], equal(frame.impedances[part], vec3(LOCKED)));
    frames[index].drives = lacks, frames[index].curvatures = frames[index].impulses = frames[index].priors = Rows(0);
    return length(lacks[0]) > tolerance || length(lacks[1]) > TOLERANCE;
}

// Late rounds make turning ever heavier, as in Levenberg's method, so that a straight chain pulls its load in.
void factorise_afresh(Articulation own, uint round) {
    float damping = round < ROUNDS / 2 ? 0 : own.mass * pow(10, float(round) - (ROUNDS - 2));
    for (uint link = own.links.x; link < own.links.y; link++) {
        uint body = joints[link].body, parent = joints[link].parent;
        mat3 turn = quaternion_to_matrix(quaternion_product(rotations[body], quaternion_inverse(bodies[body].rotation)));
        float arm = length(joints[link].anchors[side_of(link)]);
        nodes[link].inertia = Spatial(mat3(nodes[link].mass), mat3(0), turn * nodes[link].moments * transpose(turn) + mat3(damping * arm * arm));
        nodes[link].shift = parent == NONE ? vec3(0) : positions[body].xyz - positions[joints[parent].body].xyz;
        nodes[link].base = nodes[link].received = STILL;
    }
    for (uint link = own.links.y; link-- > own.links.x;) {
        eliminate(link, frames[link], joints[link].kind == FLOATING || trials[link].is_broken != 0, Rows(0));
    }
    if (own.closures.x == own.closures.y) return;
    for (uint link = own.links.x; link < own.links.y; link++) find_mobility(link);
    for (uint index = own.closures.x; index < own.closures.y; index++) factorise_closure(index, own.least_mobility);
}

void move_links(uvec2 links) {
    float turn = MOST_TURN;
    for (uint link = links.x; link < links.y; link++) turn = max(turn, length(nodes[link].change.angular));
    for (uint link = links.x; link < links.y; link++) {
        uint body = joints[link].body;
        positions[body].xyz += nodes[link].change.linear * (MOST_TURN / turn);
        rotations[body] = normalize(turned(rotations[body], nodes[link].change.angular * (MOST_TURN / turn)));
    }
}

void keep_state(uint index) {
    JointState state = trials[index];
    uint kind = joints[index].kind;
    if (kind < FLOATING && kind != FIXED) {
        state.position = ROW(frames[index].positions, main_row(kind));
        vec2 strain = vec2(state.position - joints[index].rest, kind == BALL ? frames[index].positions[1].y : 0);
        state.energy = state.is_broken != 0 ? 0 : joints[index].stiffness * dot(strain, strain) / 2;
    }
    state.last_step = own_clock.step, state.impedances = frames[index].impedances, state.drive = bits_of(drives[index]);
    if (index < nodes.length()) state.spin_change = nodes[index].spin_change, state.added = trace(nodes[index].added);
    states[index] = state;
}

void each(uint index) {
    if (progresses[index].activity == ASLEEP) return;
    Articulation own = articulations[index];
    for (uint round = first_round; ; round++) {
        bool is_open = false;
        for (uint at = 0; at < count_joints(own); at++) is_open = measure(joint_at(own, at)) || is_open;
        if (!is_open || round == end_round) break;
        factorise_afresh(own, round);
        solve_articulation(own);
        move_links(own.links);
    }
    for (uint at = 0; at < count_joints(own) && end_round == ROUNDS; at++) keep_state(joint_at(own, at));
}
