// One workgroup sums, over a block of vertices, their squared depths inside colliders and the
// number of contacts that press on them.
#version 450
#include "../ops/reduce.glsl"
#include "contact.glsl"

readonly buffer Surface { uint surface[]; };
readonly buffer Displacement { vec4 displacement[]; };
readonly buffer Contacts { Contact contacts[]; };

vec4 term(uint i) {
    vec2 sums = vec2(0);
    for (uint slot = 0; slot < SLOTS; slot++) {
        Contact contact = contacts[SLOTS * i + slot];
        float depth = max(-gap_after(contact, displacement[surface[i]].xyz), 0);
        sums += vec2(depth * depth, contact.pressure > 0);
    }
    return vec4(sums, 0, 0);
}
