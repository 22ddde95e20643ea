// The motors, limits, springs and friction of joints, as springs that start with the forces of the bodies' own step, and give
// way where those would. Include `corners.glsl` first.
#include "../joints/joint.glsl"

// On the main row of a link's joint.
struct JointSpring {
    // The row's travel for a motion of the parent, and of the link.
    Motion levers[2];
    // The least and the most that it can add to its force.
    vec2 range;
    float stiffness;
    // The force that it would add at the current displacement, if it never gave way.
    float trial;
};

#ifndef SPRING_ACCESS
#define SPRING_ACCESS readonly
#endif
SPRING_ACCESS buffer JointSprings { JointSpring joint_springs[]; };
readonly buffer LinkOf { uint links_of[]; };

float force_of(JointSpring spring) {
    return clamp(spring.trial, spring.range.x, spring.range.y);
}

float tangent_of(JointSpring spring) {
    return spring.trial < spring.range.x || spring.trial > spring.range.y ? 0 : spring.stiffness;
}

// How far a link's row goes for the `moves` of all corners.
#define TRAVEL(link, moves) \
    (dot_of(joint_springs[link].levers[1], fitted_to(arms[joints[link].body], moves[joints[link].body])) \
     + dot_of(joint_springs[link].levers[0], fitted_to(arms[parent_body(link)], moves[parent_body(link)])))

// A root's parent has no lever.
uint parent_body(uint link) {
    return joints[joints[link].parent == NONE ? link : joints[link].parent].body;
}

// Runs `statement` for the joint `at` of a body's link and of each of its children, whose `side` the body is.
#define FOR_EACH_JOINT(body, at, side, statement) \
    for (uint link = link_numbered(links_of[body]), at = link; link != NONE && at < joints[link].after; at = at == link ? at + 1 : joints[at].after) { \
        uint side = uint(at == link); \
        statement; \
    }

Motion joint_forces_on(uint body) {
    Motion sum = STILL;
    FOR_EACH_JOINT(body, at, side, add(sum, joint_springs[at].levers[side], force_of(joint_springs[at])))
    return sum;
}
