// The colliders as a liquid sees them.
#include "../contact/colliders.glsl"
#include "../contact/signed_distance.glsl"
#include "../coupling/thickness.glsl"

uniform Timing { vec3 gravity; float frame_time; } timing;
readonly buffer Thicknesses { uint thicknesses[]; };

// How far a point is outside the nearest collider, which way is out, and how fast that would carry it.
struct Nearest { float distance; vec3 normal; vec3 velocity; uint collider; };

// Of the colliders in the `mask`, when that `share` of the frame has passed.
Nearest nearest_solid(vec3 point, float reach, float share, uint mask) {
    Nearest nearest = Nearest(reach, vec3(0), vec3(0), 0);
    for (uint index = 0; index < colliders.length(); index++) {
        if ((thicknesses[index] & mask) == 0) continue;
        Pose pose = pose_at(travels[index], share);
        vec4 away = signed_distance(colliders[index], to_local(pose, point), 1.01 * reach);
        if (away.w < nearest.distance) {
            vec3 velocity = motion_at(travels[index], point - pose.position) / timing.frame_time;
            nearest = Nearest(away.w, quaternion_rotate(pose.rotation, away.xyz), velocity, index);
        }
    }
    return nearest;
}
