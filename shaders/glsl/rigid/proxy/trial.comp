// One workgroup sums, over a block of bodies, the rise in the energy of their props and joints at each trial length,
// less its linear part.
#version 450
#include "../../implicit/line_search.glsl"
#include "../../ops/reduce.glsl"
#include "props.glsl"
#include "../../collision/rises.glsl"
#ifdef JOINTS
#include "joints.glsl"
#endif

readonly buffer Direction { mat4 direction[]; };

Motion change;
vec4 rises;

void meet(Spring spring, vec3 normal, vec3 arm) {
    rises += rises_of(spring, normal, velocity_at(change, arm));
}

vec4 term(uint body) {
    change = fitted_to(arms[body], direction[body]), rises = vec4(0);
    meet_props(body);
#ifdef JOINTS
    uint link = link_numbered(links_of[body]);
    if (link == NONE) return rises;
    JointSpring spring = joint_springs[link];
    vec4 trials = spring.trial - spring.stiffness * TRAVEL(link, direction) * trial_lengths();
    vec4 forces = clamp(trials, spring.range.x, spring.range.y);
    rises += (forces - force_of(spring)) * (trials - (forces + force_of(spring)) / 2) / max(spring.stiffness, 1e-30);
#endif
    return rises;
}
