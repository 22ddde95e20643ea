// One invocation joins a link's island to its parent's.
#version 450
#include <passflow/each.glsl>
#include "../../ops/sets.glsl"
#include "joint.glsl"

void each(uint link) {
    if (joints[link].parent != NONE) join(joints[link].body, joints[joints[link].parent].body);
}
