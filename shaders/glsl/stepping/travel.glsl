// The motion of a collider or a pin through one frame.
#ifndef TRAVEL_GLSL
#define TRAVEL_GLSL
#include <passflow/quaternion.glsl>

struct Travel {
    vec4 from_rotation;
    vec4 to_rotation;
    vec4 from_position;
    vec4 to_position;
};

struct Pose {
    vec4 rotation;
    vec3 position;
};

// Exactly the same pose at every `share` for something that stands still.
Pose pose_at(Travel travel, float share) {
    bool turns = travel.from_rotation != travel.to_rotation;
    return Pose(
        turns ? quaternion_mix(travel.from_rotation, travel.to_rotation, share) : travel.to_rotation,
        (travel.from_position + share * (travel.to_position - travel.from_position)).xyz);
}

// The spin, in radians a frame.
vec3 turn_of(Travel travel) {
    vec4 from = travel.from_rotation, to = travel.to_rotation;
    vec3 sine = from.w * to.xyz - to.w * from.xyz + cross(from.xyz, to.xyz);
    float cosine = dot(from, to), size = max(length(sine), 1e-20);
    return from == to ? vec3(0) : sine / size * 2 * atan(size, abs(cosine)) * (cosine < 0 ? -1 : 1);
}

// The velocity, in m a frame, at the end of an `arm` from the position.
vec3 motion_at(Travel travel, vec3 arm) {
    return (travel.to_position - travel.from_position).xyz + cross(turn_of(travel), arm);
}

vec3 to_local(Pose pose, vec3 point) {
    return quaternion_rotate(quaternion_inverse(pose.rotation), point - pose.position);
}

#endif
