// One invocation sets a vertex's contact forces to those that the linear solve predicts.
#version 450
#include <passflow/each.glsl>
#include "../implicit/line_search.glsl"
#include "augmented.glsl"

// Before the step along `direction`.
readonly buffer LinearisedAt { vec4 linearised_at[]; };
readonly buffer Direction { vec4 direction[]; };
buffer Contacts { Contact contacts[]; };
writeonly buffer Reactions { vec4 reactions[]; };

void each(uint i) {
    uint vertex = surface[i];
    vec3 reaction = vec3(0);
    for (uint at = SLOTS * i; at < SLOTS * (i + 1); at++) {
        Contact contact = contacts[at];
        Linearised part = linearise(contact, linearised_at[i].xyz, stiffnesses[i]);
        vec3 force = next_multiplier(contact.pressure * contact.normal + contact.drag, part, direction[vertex].xyz, search.found);
        vec4 given = within_cone(force, contact.normal, contact.friction);
        contacts[at].drag = given.xyz, contacts[at].pressure = given.w;
        reaction += given.w * contact.normal + given.xyz;
    }
    reactions[i] = vec4(reaction, 0);
}
