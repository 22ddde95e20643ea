// Which bodies their joints keep from colliding. Declare `bodies` first.
#include "joint.glsl"

readonly buffer States { JointState states[]; };
// For each link. Those that share a number above zero pass through each other.
readonly buffer Families { uint families[]; };

bool parts_them(uint joint, uint body, uint other) {
    uvec2 sides = joints[joint].sides;
    // What is welded to the world is as fixed as any collider.
    bool is_welded = joints[joint].kind == FIXED && sides == uvec2(NONE, body) && bodies[other].inverse_mass == 0;
    bool is_between = is_welded || sides == uvec2(body, other) || sides == uvec2(other, body);
    return is_between && joints[joint].kind != MIMIC && joints[joint].collides == 0 && states[joint].is_broken == 0;
}

bool are_joined(uint body, uint other) {
    uint link = link_of(bodies[body]), other_link = link_of(bodies[other]);
    if (link == NONE) return false;
    bool are = parts_them(link, body, other);
    if (other_link != NONE) {
        are = are || parts_them(other_link, body, other) || families[link] != 0 && families[link] == families[other_link];
    }
    uvec2 closures = articulations[joints[link].articulation].closures;
    for (uint joint = closures.x; joint < closures.y; joint++) are = are || parts_them(joint, body, other);
    return are;
}
