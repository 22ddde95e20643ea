// One invocation gives the colliders the forces of a vertex's contacts.
#version 450
#include <passflow/each.glsl>
#include "../contact/contact.glsl"
#include "../stepping/travel.glsl"
#include "wrenches.glsl"

readonly buffer Travels { Travel travels[]; };
readonly buffer Step { float step; };
readonly buffer Surface { uint surface[]; };
readonly buffer Positions { vec4 positions[]; };
readonly buffer Inertias { float inertias[]; };
readonly buffer Contacts { Contact contacts[]; };
// Short steps find contacts as shifts, and implicit ones as forces.
layout(push_constant) uniform Constants { float radius; uint are_shifts; };

void each(uint i) {
    float scale = are_shifts != 0 ? inertias[surface[i]] / (step * step) : 1;
    for (uint slot = 0; slot < SLOTS; slot++) {
        Contact contact = contacts[SLOTS * i + slot];
        vec3 point = positions[surface[i]].xyz - radius * contact.normal;
        if (contact.pressure > 0) LOAD_COLLIDER(contact.collider, point, -scale * (contact.pressure * contact.normal + contact.drag));
    }
}
