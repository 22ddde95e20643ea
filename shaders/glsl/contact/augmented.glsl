// Contact by an augmented Lagrangian: a contact's force is its multipliers, `pressure` and `drag`,
// plus a spring's. The multipliers follow each linear solve, so the springs end unstretched.
#include "contact.glsl"

readonly buffer Surface { uint surface[]; };
// Across the surface and along it, in N/m, and then 1 if sliding has its exact stiffness.
readonly buffer Stiffnesses { vec4 stiffnesses[]; };

// A contact's force at some displacement, and how fast that falls with more.
struct Linearised {
    vec3 force;
    mat3 spring;
};

Linearised linearise(Contact contact, vec3 moved, vec4 springs) {
    float pressure = contact.pressure - springs.x * gap_after(contact, moved);
    if (pressure <= 0) return Linearised(vec3(0), mat3(0));

    mat3 across = outerProduct(contact.normal, contact.normal), along = mat3(1) - across;
    vec3 holding = contact.drag - springs.y * slip_after(contact, moved);
    float limit = contact.friction * contact.pressure, needed = length(holding);
    float share = needed < limit ? 1 : limit / max(needed, 1e-30);
    if (share > 0 && share < 1) {
        // Sliding has no stiffness along the slip. That is trusted only as far as the last
        // iteration's friction agrees, or a vertex that should stop would shoot back and forth.
        vec3 direction = holding / needed;
        along -= springs.z * outerProduct(direction, direction) * clamp(dot(contact.drag, direction) / limit, 0, 1);
    }
    return Linearised(pressure * contact.normal + share * holding, springs.x * across + share * springs.y * along);
}
