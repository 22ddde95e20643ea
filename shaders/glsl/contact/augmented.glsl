// A vertex's contact with a collider in an implicit step. Its multiplier is its `pressure` and its `drag`.
#include "contact.glsl"
#include "law.glsl"

readonly buffer Surface { uint surface[]; };
// The `springs` of `respond`.
readonly buffer Stiffnesses { vec4 stiffnesses[]; };

Linearised linearise(Contact contact, vec3 moved, vec4 springs) {
    float pressure = contact.pressure - springs.x * gap_after(contact, moved);
    vec3 holding = contact.drag - springs.y * slip_after(contact, moved);
    return respond(contact.normal, pressure, holding, contact.friction * contact.pressure, contact.drag, springs.xyz);
}
