// Where the bodies and the colliders are when a substep has ended.
#include "../../stepping/clock.glsl"
#include "../../stepping/travel.glsl"
#include "frame.glsl"

#ifndef POSE_ACCESS
#define POSE_ACCESS
#endif
POSE_ACCESS buffer Positions { vec4 positions[]; };
POSE_ACCESS buffer Rotations { vec4 rotations[]; };
readonly buffer OwnClock { Clock own_clock; };
readonly buffer Travels { Travel travels[]; };

Placement placement_of(uint body) {
    if (body == NONE) return ORIGIN;
    if (body < positions.length()) return Placement(positions[body].xyz, rotations[body]);
    Pose pose = pose_at(travels[body - positions.length()], own_clock.end);
    return Placement(pose.position, pose.rotation);
}
