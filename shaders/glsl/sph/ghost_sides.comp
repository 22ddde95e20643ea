// One invocation finds the side of a thin collider that a ghost stands for.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"
#include "../stepping/travel.glsl"
#include "ghost.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Travels { Travel travels[]; };
readonly buffer Ghosts { Ghost ghosts[]; };
// The ghosts' come last.
buffer Sides { vec4 sides[]; };
// How far the ghosts lie behind the surface, in m.
layout(push_constant) uniform Constants { float depth; };

void each(uint i) {
    Pose pose = pose_at(travels[ghosts[i].collider], next_start(clock));
    sides[sides.length() - ghosts.length() + i] = vec4(quaternion_rotate(pose.rotation, ghosts[i].normal), -depth);
}
