// The colliders as a liquid sees them.
#include "../contact/colliders.glsl"
#include "../coupling/thickness.glsl"
#ifdef MESHES
#include "../contact/mesh.glsl"
#endif

uniform Timing { vec3 gravity; float frame_time; } timing;
readonly buffer Thicknesses { uint thicknesses[]; };

// How far a point is outside the nearest collider, which way is out, and how fast that would carry it.
struct Nearest { float distance; vec3 normal; vec3 velocity; uint collider; };

// The normal and the distance. From a mesh that is limited to `reach`, and with `ONLY_NEAR` a point
// deeper inside counts as outside.
vec4 signed_distance(Collider collider, vec3 point, float reach) {
#ifdef MESHES
    if (collider.kind >= OPEN_MESH) {
        Spot spot = nearest_spot(collider, point, reach);
#ifdef ONLY_NEAR
        if (!spot.is_found) return vec4(0, 0, 0, reach);
#endif
        vec4 away = spot.is_found ? sphere_distance(point - spot.point, 0) : vec4(0, 0, 0, reach);
        // Straight over a face, that tells the side without a ray.
        float facing = dot(away.xyz, spot.normal);
        bool is_inside = collider.kind == CLOSED_MESH && (abs(facing) > 0.95 ? facing < 0 : first_exit(collider, point).is_found);
        return is_inside ? -away : away;
    }
#endif
    return distance_to(collider, point);
}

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
