// Joints, and the articulations that they make of bodies.
//
// An articulation's bodies are its links. Each has the joint to its parent in a spanning tree, and the same number:
// they are in depth-first order. The joints that close loops come after those of all trees.
#ifndef JOINT_GLSL
#define JOINT_GLSL
#include "../body.glsl"
#include "../manifold.glsl"

// A floating root's joint holds nothing. A mimic's two sides are joints, and the second follows the first.
const uint REVOLUTE = 0, BALL = 1, PRISMATIC = 2, FIXED = 3, DISTANCE = 4, FLOATING = 5, MIMIC = 6;

// A value for each of a joint's six rows: along its three axes, and about them.
#define Rows mat2x3
#define ROW(rows, k) rows[(k) / 3][(k) % 3]

struct Joint {
    // Its frame in the axes of each side, and from the centre. The x axis is the joint's.
    vec4 rotations[2];
    vec4 anchors[2];
    // Bodies, colliders, or `NONE` for the world.
    uvec2 sides;
    uint kind;
    // A bit for each row that may move.
    uint free_rows;
    // Of its link: the body, the parent, and the first link that is not below it.
    uint body;
    uint parent;
    uint after;
    uint articulation;
    vec2 limits;
    vec2 twist_limits;
    // Its position where the two frames agree, or a mimic's offset.
    float start;
    float friction;
    float damping;
    float stiffness;
    float rest;
    float max_speed;
    // The motor's stiffness and damping. With neither it is rigid.
    vec2 gains;
    // The force and the torque that break it.
    vec2 strengths;
    float multiplier;
    uint collides;
};

struct Articulation {
    uvec2 links;
    uvec2 closures;
    // The least that anything in it counts as yielding to an impulse, and to a moment.
    vec2 least_mobility;
    float mass;
};

// Newmark's β.
const float SPRING_WEIGHT = 0.5;

// What acts on a row that has limits or a motor.
const int AT_LOWER = -2, PUSHING = -1, FOLLOWING = 0, PULLING = 1, AT_UPPER = 2;

struct JointState {
    // On the second side, about its anchor.
    vec3 force;
    float position;
    vec3 torque;
    float velocity;
    // Of its link, in the last substep.
    vec3 spin_change;
    // All that acts along its main row.
    float effort;
    // Of that row, and of a ball's twist or any other's friction.
    ivec2 regimes;
    // The length of the last substep, or zero.
    float last_step;
    uint is_broken;
    // As in `frame.glsl`.
    Rows impedances;
    // The forces along the rows of one that closes a loop.
    Rows multipliers;
    // The bits of its last `Drive`.
    uvec4 drive;
    // In its spring.
    float energy;
    // The trace of the inertia that geometric stiffness has added to its link.
    float added;
};

readonly buffer Joints { Joint joints[]; };
readonly buffer Articulations { Articulation articulations[]; };

// From a body's `link`. It is `NONE` for one with no joint.
uint link_numbered(uint link) {
    return (link & ~LONE) - 1;
}

uint link_of(Body body) {
    return link_numbered(body.link);
}

// In leapfrog forces act from the middle of the last substep to the middle of this one.
float kick_of(JointState state, float step) {
    return (state.last_step + step) / 2;
}

// Those of its tree, and then its closures.
uint count_joints(Articulation own) {
    return own.links.y - own.links.x + own.closures.y - own.closures.x;
}

uint joint_at(Articulation own, uint at) {
    return own.links.x + at < own.links.y ? own.links.x + at : own.closures.x + own.links.x + at - own.links.y;
}

uint main_row(uint kind) {
    return kind == REVOLUTE || kind == BALL ? 3 : 0;
}

// One in each row whose bit is set.
Rows rows_of(uint bits) {
    return Rows(uvec3(bits) >> uvec3(0, 1, 2) & 1, uvec3(bits) >> uvec3(3, 4, 5) & 1);
}

Rows unit_row(uint k) {
    return rows_of(1 << k);
}

float dot_of(Rows a, Rows b) {
    return dot(a[0], b[0]) + dot(a[1], b[1]);
}

// The side of its own joint that a link is.
uint side_of(uint link) {
    return uint(joints[link].sides.y == joints[link].body);
}

#endif
