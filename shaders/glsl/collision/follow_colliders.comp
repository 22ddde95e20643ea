// One invocation finds where a collider's node is when the step starts, or its path from there.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"
#include "../stepping/travel.glsl"
#include "node.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Travels { Travel travels[]; };
writeonly buffer Vectors { vec4 vectors[]; };
layout(push_constant) uniform Constants { uint first; uint is_path; };

vec3 place_at(Node node, float share) {
    Pose pose = pose_at(travels[node.collider - 1], share);
    precise vec3 place = pose.position + quaternion_rotate(pose.rotation, node.rest);
    return place;
}

void each(uint i) {
    Node node = nodes[first + i];
    vec3 start = place_at(node, clock.start);
    vectors[first + i] = vec4(is_path != 0 ? place_at(node, clock.end) - start : start, 0);
}
