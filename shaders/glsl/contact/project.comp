// One invocation projects a vertex out of its planes, with Coulomb friction. Each contact keeps
// the shifts that it has made during the step, so a later iteration can take them back.
#version 450
#include <passflow/each.glsl>
#include "contact.glsl"

readonly buffer Surface { uint surface[]; };
buffer Contacts { Contact contacts[]; };
buffer Displacement { vec4 displacement[]; };
// Set to one for a vertex that is pushed.
writeonly buffer Touched { float touched[]; };
#ifdef SUMMED
// Of each contact's drag and pressure, over the substeps.
buffer Sums { vec4 sums[]; };
#endif

void each(uint i) {
    vec3 moved = displacement[surface[i]].xyz;
    for (uint at = SLOTS * i; at < SLOTS * (i + 1); at++) {
        Contact contact = contacts[at];
        float pressure = max(contact.pressure - gap_after(contact, moved), 0);
        if (pressure == 0 && contact.pressure == 0) continue;
        vec3 drag = within_cone(contact, contact.drag - slip_after(contact, moved), pressure);
        moved += contact.normal * (pressure - contact.pressure) + drag - contact.drag;
        contacts[at].pressure = pressure;
        contacts[at].drag = drag;
        touched[surface[i]] = 1;
#ifdef SUMMED
        sums[at] += vec4(drag, pressure);
#endif
    }
    displacement[surface[i]].xyz = moved;
}
