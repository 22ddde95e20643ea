// One invocation adds the forces of a correction's contacts to those that a vertex's last substep reports.
#version 450
#include <passflow/each.glsl>
#include "contact.glsl"

readonly buffer Step { float step; };
// As in `corrector.glsl`.
readonly buffer Brevity { float brevity; };
readonly buffer Surface { uint surface[]; };
readonly buffer Inertias { float inertias[]; };
readonly buffer Found { Contact found[]; };
// As shifts.
buffer Contacts { Contact contacts[]; };

void each(uint i) {
    float scale = (1 - brevity) * step * step / inertias[surface[i]];
    for (uint from = SLOTS * i; from < SLOTS * (i + 1); from++) {
        Contact added = found[from];
        uint best = from;
        float closest = -1;
        for (uint at = SLOTS * i; at < SLOTS * (i + 1); at++) {
            float likeness = contacts[at].collider == added.collider ? dot(contacts[at].normal, added.normal) : -1;
            if (likeness > closest) closest = likeness, best = at;
        }
        if (closest <= 0) continue;
        contacts[best].pressure += scale * added.pressure;
        contacts[best].drag += scale * added.drag;
    }
}
