// One invocation removes the overlap that an unfinished solve has left at a vertex.
#version 450
#include <passflow/each.glsl>
#include "contact.glsl"

readonly buffer Surface { uint surface[]; };
readonly buffer Contacts { Contact contacts[]; };
buffer Displacement { vec4 displacement[]; };

void each(uint i) {
    vec3 moved = displacement[surface[i]].xyz;
    for (uint sweep = 0; sweep < 2 * SLOTS - 1; sweep++) {
        for (uint slot = 0; slot < SLOTS; slot++) {
            Contact contact = contacts[SLOTS * i + slot];
            moved -= contact.normal * min(gap_after(contact, moved), 0);
        }
    }
    displacement[surface[i]].xyz = moved;
}
