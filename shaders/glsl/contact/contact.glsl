// A vertex against a collider, for one step. Colliders are convex, so a tangent plane stands in
// for each: what stays in front of the plane stays outside the collider.
#ifndef CONTACT_GLSL
#define CONTACT_GLSL

struct Contact {
    vec3 normal;
    // The distance from the plane if the vertex does not move.
    float gap;
    // How far the collider's surface moves here.
    vec3 surface_motion;
    float friction;
    // The friction force of the last iteration, if the vertex slid.
    vec3 drag;
    // The normal force of the last iteration.
    float pressure;
    // Whether friction has changed direction during this step.
    uint has_reversed;
    // How often the contact has let go during this step.
    uint releases;
};

float gap_after(Contact contact, vec3 displacement) {
    return contact.gap + dot(contact.normal, displacement);
}

vec3 tangential(Contact contact, vec3 v) {
    return v - contact.normal * dot(contact.normal, v);
}

#endif
