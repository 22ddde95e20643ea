// The colliders' distance and velocity. Start a pass with `Environment::pass`, which binds `environment` too.
#ifndef PASSFLOW_COLLIDERS_GLSL
#define PASSFLOW_COLLIDERS_GLSL
#include <passflow/environment.glsl>
#include "../contact/material.glsl"
#include "../contact/shapes.glsl"
#include "../contact/signed_distance.glsl"
#include "../stepping/travel.glsl"

readonly buffer PassflowTravels { Travel passflow_travels[]; };
readonly buffer PassflowColliderMaterials { ContactMaterial passflow_collider_materials[]; };

// A collider, as seen from a point.
struct ColliderSample {
    // In m, and negative inside. An open mesh has no inside.
    float distance;
    // The way out.
    vec3 normal;
    // At the point, in m/s.
    vec3 velocity;
    // Its Coulomb coefficient. `combined_friction(a, b)` gives a pair's.
    float friction;
};

uint collider_count() {
    return colliders.length();
}

// When that `share` of the frame has passed. One that is further than `reach`, or that the solver ignores, has only that distance.
ColliderSample sample_collider(uint index, vec3 point, float reach, float share) {
    ContactMaterial material = passflow_collider_materials[index];
    Pose pose = pose_at(passflow_travels[index], share);
    vec4 away = signed_distance(colliders[index], to_local(pose, point), reach);
    if (away.w >= reach || passes_through(material, ContactMaterial(0, 0, PASSFLOW_LAYER))) return ColliderSample(reach, vec3(0), vec3(0), 0);
    vec3 velocity = motion_at(passflow_travels[index], point - pose.position) / environment.frame_time;
    return ColliderSample(away.w, quaternion_rotate(pose.rotation, away.xyz), velocity, material.friction);
}

ColliderSample nearest_collider(vec3 point, float reach, float share) {
    ColliderSample nearest = ColliderSample(reach, vec3(0), vec3(0), 0);
    for (uint index = 0; index < collider_count(); index++) {
        ColliderSample next = sample_collider(index, point, reach, share);
        if (next.distance < nearest.distance) nearest = next;
    }
    return nearest;
}

#endif
