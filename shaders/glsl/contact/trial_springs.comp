// One workgroup sums, over a block of vertices, the energy at each trial length of the springs that
// the linear system left out. Without it, contacts would let go and come back for ever.
#version 450
#include "../implicit/line_search.glsl"
#include "../ops/reduce.glsl"
#include "augmented.glsl"

readonly buffer Displacement { vec4 displacement[]; };
readonly buffer Direction { vec4 direction[]; };
readonly buffer Contacts { Contact contacts[]; };

vec4 term(uint i) {
    float stiffness = stiffnesses[i].x;
    vec4 missed = vec4(0);
    for (uint at = SLOTS * i; at < SLOTS * (i + 1); at++) {
        Contact contact = contacts[at];
        float depth = contact.pressure / stiffness - gap_after(contact, displacement[surface[i]].xyz);
        vec4 depths = max(depth - trial_lengths() * dot(contact.normal, direction[surface[i]].xyz), 0);
        if (depth <= 0) missed += 0.5 * stiffness * depths * depths;
    }
    return missed;
}
