// One invocation puts a joint back as it started, if its copy is to be reset.
#version 450
#include <passflow/each.glsl>
#include "../copies.glsl"
#include "joint.glsl"

// For each copy.
readonly buffer AreChosen { uint are_chosen[]; };
readonly buffer Origins { JointState origins[]; };
buffer States { JointState states[]; };

void each(uint index) {
    uint root = articulations[joints[index].articulation].links.x;
    if (are_chosen[copy_of(joints[root].body)] != 0) states[index] = origins[index];
}
