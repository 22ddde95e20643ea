// The distance from a collider, in its own frame.
#include <passflow/distance.glsl>
#include "collider.glsl"

// The normal and the distance, for a collider that is not a mesh.
vec4 distance_to(Collider collider, vec3 point) {
    if (collider.kind == PLANE) return plane_distance(point, collider.size);
    if (collider.kind == SPHERE) return sphere_distance(point, collider.size.x);
    if (collider.kind == BOX) return box_distance(point, collider.size);
    return capsule_distance(point, collider.size.x, collider.size.y);
}
