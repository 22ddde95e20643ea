// One invocation finds the share of a displacement that takes a vertex only a little way into a
// collider.
#version 450
#include <passflow/each.glsl>
#include "contact.glsl"

readonly buffer Surface { uint surface[]; };
readonly buffer Displacement { vec4 displacement[]; };
readonly buffer Contacts { Contact contacts[]; };
writeonly buffer Shares { float shares[]; };
layout(push_constant) uniform Constants { float slack; };

void each(uint i) {
    float share = 1;
    for (uint slot = 0; slot < SLOTS; slot++) {
        Contact contact = contacts[SLOTS * i + slot];
        float room = max(contact.gap, 0) + slack;
        share = min(share, room / max(-dot(contact.normal, displacement[surface[i]].xyz), room));
    }
    shares[i] = share;
}
