// One invocation sets a vertex's contact forces to those that the linear solve predicts. The forces
// out of balance would be no guide: each iteration leaves false ones far above the true.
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
        vec3 predicted = part.force - part.spring * direction[vertex].xyz;
        vec3 force = mix(contact.pressure * contact.normal + contact.drag, predicted, min(search.found, 1));
        float pressure = max(dot(force, contact.normal), 0);
        vec3 drag = within_cone(contact, tangential(contact, force), pressure);
        contacts[at].pressure = pressure;
        contacts[at].drag = drag;
        reaction += pressure * contact.normal + drag;
    }
    reactions[i] = vec4(reaction, 0);
}
