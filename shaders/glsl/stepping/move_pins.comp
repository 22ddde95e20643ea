// One invocation gives a pinned vertex the displacement that takes it to its pin.
#version 450
#include <passflow/each.glsl>
#include "../ops/difference.glsl"
#include "clock.glsl"
#include "pinned.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Positions { vec4 positions[]; };
buffer Displacement { vec4 displacement[]; };
writeonly buffer Shift { vec4 shift[]; };

void each(uint i) {
    Pinned held = pinned[i];
    Pose pose = pose_at(travels[held.pin], clock.end);
    vec3 moved = pose.position + quaternion_displacement(pose.rotation, held.arm);
    vec4 wanted = vec4(difference(vec4(held.start, 0), positions[held.vertex]) + moved, 0);
    shift[held.vertex] = wanted - displacement[held.vertex];
    displacement[held.vertex] = wanted;
}
