// One invocation guesses a vertex's contact forces: those of the last step if it touched then,
// and otherwise what would stop its own fall.
#version 450
#include <passflow/each.glsl>
#include "contact.glsl"
#include "law.glsl"

readonly buffer Surface { uint surface[]; };
readonly buffer Loads { vec4 loads[]; };
readonly buffer Falling { vec4 falling[]; };
readonly buffer Reactions { vec4 reactions[]; };
buffer Contacts { Contact contacts[]; };
// A plane further than this is not one that the vertex touched.
layout(push_constant) uniform Constants { float nearness; };

void each(uint i) {
    uint vertex = surface[i];
    vec3 reaction = reactions[i].xyz;
    if (reaction == vec3(0)) {
        Contact first = contacts[SLOTS * i];
        reaction = first.normal * (loads[vertex].w * max(-gap_after(first, falling[vertex].xyz), 0));
    }
    for (uint at = SLOTS * i; at < SLOTS * (i + 1); at++) {
        Contact contact = contacts[at];
        if (min(contact.gap, gap_after(contact, falling[vertex].xyz)) > nearness) continue;
        vec4 given = within_cone(reaction, contact.normal, contact.friction);
        contacts[at].drag = given.xyz, contacts[at].pressure = given.w;
        reaction -= given.w * contact.normal + given.xyz;
    }
}
