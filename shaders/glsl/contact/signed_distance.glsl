// The distance from a collider of any kind, in its own frame. It follows `shapes.glsl`.
#ifdef MESHES
#include "mesh.glsl"
#endif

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
