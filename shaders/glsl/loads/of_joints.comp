// One invocation gives a collider the force and the torque of a joint to it.
#version 450
#include <passflow/each.glsl>
#include "../rigid/copies.glsl"
#include "../rigid/joints/joint.glsl"
#include "../stepping/travel.glsl"
#include "wrenches.glsl"

readonly buffer Travels { Travel travels[]; };
readonly buffer States { JointState states[]; };
readonly buffer Positions { vec4 positions[]; };
readonly buffer Rotations { vec4 rotations[]; };

void each(uint index) {
    uvec2 sides = joints[index].sides;
    if (joints[index].kind == MIMIC || sides.x == NONE || sides.x < positions.length() || copy_of(sides.y) > 0) return;
    uint collider = sides.x - positions.length();
    vec3 anchor = positions[sides.y].xyz + quaternion_rotate(rotations[sides.y], joints[index].anchors[1].xyz);
    vec3 force = -states[index].force;
    add_wrench(collider, mat2x3(force, cross(anchor - travels[collider].to_position.xyz, force) - states[index].torque));
}
