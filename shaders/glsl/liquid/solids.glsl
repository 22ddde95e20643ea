// The colliders as a liquid sees them at the start of its next substep, with thin ones swollen.
#include "../contact/colliders.glsl"
#ifdef MESHES
#include "../contact/mesh.glsl"
#endif

uniform Timing { vec3 gravity; float frame_time; } timing;
readonly buffer Swellings { float swellings[]; };

// How far a point is outside the nearest collider, and how fast that would carry it.
struct Nearest { float distance; vec3 velocity; };

// From a mesh, it is limited to `reach`.
float signed_distance(Collider collider, vec3 point, float reach) {
#ifdef MESHES
    if (collider.kind >= OPEN_MESH) {
        Spot spot = nearest_spot(collider, point, reach);
        float gap = spot.is_found ? distance(point, spot.point) : reach;
        return first_exit(collider, point).is_found ? -gap : gap;
    }
#endif
    return distance_to(collider, point).w;
}

Nearest nearest_solid(vec3 point, float reach) {
    float share = clock.next_substep == 0 ? 0 : clock.end;
    Nearest nearest = Nearest(reach, vec3(0));
    for (uint index = 0; index < colliders.length(); index++) {
        Pose pose = pose_at(travels[index], share);
        float swelling = swellings[index];
        float gap = signed_distance(colliders[index], to_local(pose, point), 1.01 * reach + swelling) - swelling;
        if (gap < nearest.distance) {
            nearest = Nearest(gap, motion_at(travels[index], point - pose.position) / timing.frame_time);
        }
    }
    return nearest;
}
