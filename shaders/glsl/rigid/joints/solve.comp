// One invocation solves an articulation's joints, under the impulses that its contacts have so far.
//
// This is SHAKE: a row's rate is the change in its coordinate through the substep, and its impulse keeps the direction
// that it starts with. Each round linearises about the last one's motions and regimes, and solves directly.
#version 450
#include <passflow/each.glsl>
#include "../../stepping/clock.glsl"
#include "../tumbling.glsl"
#include "progress.glsl"
#include "tree.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Bodies { Body bodies[]; };
readonly buffer Manifolds { Manifold manifolds[]; };
buffer Motions { Motion motions[]; };
buffer Frames { Frame frames[]; };
buffer Trials { JointState trials[]; };
buffer Progresses { Progress progresses[]; };
// It takes the rounds from `first_round` to `end_round`. From `firm_round` on no row is released.
layout(push_constant) uniform Constants { uint has_contacts; uint may_break; uint first_round; uint end_round; uint firm_round; };

#include "../gather.glsl"
#include "closures.glsl"
#include "closure_mobility.glsl"
#include "laws.glsl"
#include "linearise.glsl"

// After so many rounds only one joint is released in each, which cannot cycle.
const uint BOLD_ROUNDS = 3;
// In radians. Linearising about turns that are off by `a`, in a turn of `b`, errs by about their product.
const float TOLERANCE = 1e-6;
// Among contacts, whose iterations serve loops too, those are worth only so many rounds.
const uint CLOSURE_ROUNDS = 2;
// A ball's friction may exceed its force by this factor.
const float OVERLOAD = 1.1;

// By the recursive Newton-Euler algorithm, each link's `pending` becomes the impulse of its own joint.
void find_reactions(uvec2 links) {
    for (uint link = links.y; link-- > links.x;) {
        Motion change = nodes[link].change, impulse = nodes[link].pending;
        add(impulse, Motion(nodes[link].mass * change.linear, nodes[link].moments * change.angular), 1);
        add(impulse, nodes[link].received, -1);
        nodes[link].pending = impulse;
        impulse.angular += cross(nodes[link].shift, impulse.linear);
        if (link > links.x) add(nodes[joints[link].parent].pending, impulse, 1);
    }
}

// The impulses of a joint's rows, once those reactions are known.
Rows take_impulses(uint index, Frame frame) {
    if (index >= nodes.length()) return frame.impulses;
    return impulses_from(frame, side_of(index), nodes[index].pending);
}

Rows solved_rates(uint index, Frame frame) {
    return rates_of(frame, side_motion(joints[index].sides.x), side_motion(joints[index].sides.y)) + frame.curvatures;
}

// What a round has found.
struct Verdict { bool has_switched; bool is_slipping; uint weakest; float strain; };

// Whether a ball has friction, whose impedance follows the guess.
bool is_rubbing = false;

void judge(uint index, float kick, bool may_release, inout Verdict verdict) {
    uint kind = joints[index].kind;
    if (kind >= FLOATING || trials[index].is_broken != 0) return;
    Frame frame = frames[index];
    Rows rates = solved_rates(index, frame), impulses = take_impulses(index, frame);
    float speed = sliding_speed(kind, guessed_rates(index, frame));
    bool rubs = kind == BALL && friction_of(index) > 0;
    is_rubbing = is_rubbing || rubs;
    verdict.is_slipping = verdict.is_slipping || rubs && sliding_speed(kind, rates) > OVERLOAD * speed;
    set_passive_laws(index, speed, kick, frame);
    Rows demanded = impulses - frame.drives + matrixCompMult(frame.impedances, rates);
    int way = trials[index].regimes.y;
    if (kind != BALL && joints[index].friction > 0) trials[index].regimes.y = next_way(way, dot_of(rates, sprung_rows(kind)), may_release);
    // The motor is judged once friction is right.
    if (way != trials[index].regimes.y) verdict.has_switched = true, may_release = false;
    for (uint at = 0, count = count_limited(index); at < count; at++) {
        Rows row = unit_row(main_row(kind) + at);
        Demand demand = demand_on(index, at == 0, dot_of(frame.positions, row), kick);
        int regime = trials[index].regimes[at], next = next_regime(demand, regime, dot_of(rates, row), dot_of(demanded, row), may_release);
        trials[index].regimes[at] = next, verdict.has_switched = verdict.has_switched || next != regime;
    }
    vec2 strains = vec2(length(impulses[0]), length(impulses[1])) / (kick * joints[index].strengths);
    if (max(strains.x, strains.y) > verdict.strain) verdict.strain = max(strains.x, strains.y), verdict.weakest = index;
}

void keep_forces(uint index, float kick) {
    uint kind = joints[index].kind;
    Frame frame = frames[index];
    Rows forces = take_impulses(index, frame) * (kind == FLOATING || trials[index].is_broken != 0 ? 0 : 1 / kick);
    trials[index].force = frame.linear * forces[0], trials[index].torque = frame.angular * forces[1];
    trials[index].effort = kind == BALL || kind == FIXED ? length(forces[0]) : dot_of(forces, unit_row(main_row(kind)));
    trials[index].multipliers = forces;
    if (kind < FLOATING && kind != FIXED) trials[index].velocity = dot_of(solved_rates(index, frame), unit_row(main_row(kind)));
}

// Takes the motions found as the next guess, and returns the error of the last.
float next_guess(uvec2 links) {
    float error = 0;
    for (uint link = links.x; link < links.y; link++) {
        Motion motion = motion_of(link);
        vec3 last = nodes[link].guess.angular;
        error = max(error, distance(motion.angular, last) * (length(motion.angular) + length(last)));
        nodes[link].guess = motion;
    }
    return error * clock.step * clock.step;
}

// Returns whether it has converged.
bool take_round(Articulation own, uint round, float kick) {
    for (uint link = own.links.x; link < own.links.y; link++) {
        nodes[link].received = nodes[link].memory;
        if (has_contacts != 0) add(nodes[link].received, total_impulse_on(joints[link].body), 1);
    }
    solve_articulation(own);
    find_reactions(own.links);
    Verdict verdict = Verdict(false, false, NONE, 1);
    for (uint at = 0; at < count_joints(own); at++) {
        judge(joint_at(own, at), kick, round < firm_round && (round < BOLD_ROUNDS || !verdict.has_switched), verdict);
    }
    // What was found in the wrong regimes may be wild.
    if (verdict.has_switched && round + 1 < end_round) return false;
    for (uint at = 0; at < count_joints(own); at++) keep_forces(joint_at(own, at), kick);
    bool is_open = closure_error * clock.step > TOLERANCE && (has_contacts == 0 || round < CLOSURE_ROUNDS);
    if (next_guess(own.links) > TOLERANCE || is_open || verdict.is_slipping || verdict.has_switched) return false;
    if (verdict.weakest == NONE || may_break == 0) return true;
    trials[verdict.weakest].is_broken = 1;
    return false;
}

void each(uint index) {
    if (progresses[index].activity != TOUCHED || first_round > 0 && progresses[index].is_settled != 0) return;
    Articulation own = articulations[index];
    float kick = kick_of(trials[own.links.x], clock.step);
    bool is_settled = false;
    for (uint round = first_round; round < end_round && !is_settled; round++) {
        if (round > 0 || progresses[index].is_factorised == 0) linearise(own, kick);
        is_settled = take_round(own, round, kick);
    }
    progresses[index].is_settled = uint(is_settled), progresses[index].is_factorised = uint(is_settled && !is_rubbing);
    for (uint link = own.links.x; link < own.links.y; link++) {
        Motion motion = motions[joints[link].body] = motion_of(link);
        nodes[link].pending = STILL, nodes[link].spin_change = motion.angular - nodes[link].last_spin;
    }
}
