// A vertex against a tangent plane of a collider, for one step. What stays in front of the plane
// stays outside a convex collider.
#ifndef CONTACT_GLSL
#define CONTACT_GLSL

// The gap of a slot that holds no plane.
const float NO_GAP = 1e30;

struct Contact {
    vec3 normal;
    // The distance from the plane if the vertex does not move.
    float gap;
    // How far the collider's surface moves here.
    vec3 surface_motion;
    float friction;
    // The friction force of the last iteration.
    vec3 drag;
    // The normal force of the last iteration.
    float pressure;
    uint collider;
};

float gap_after(Contact contact, vec3 displacement) {
    return contact.gap + dot(contact.normal, displacement);
}

vec3 tangential(Contact contact, vec3 v) {
    return v - contact.normal * dot(contact.normal, v);
}

vec3 slip_after(Contact contact, vec3 displacement) {
    return tangential(contact, displacement - contact.surface_motion);
}

// As much of the tangential `force` as friction can give under `pressure`.
vec3 within_cone(Contact contact, vec3 force, float pressure) {
    return force * min(contact.friction * pressure / max(length(force), 1e-30), 1);
}

#endif
