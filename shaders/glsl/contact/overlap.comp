// One workgroup sums, over a block of vertices, their squared depths inside colliders, the number
// of contacts that press on them, and the number that have friction.
#version 450
#ifdef WEIGHTED
#define CONSTANTS float rounding;
#endif
#include "../ops/reduce.glsl"
#include "contact.glsl"

readonly buffer Surface { uint surface[]; };
readonly buffer Displacement { vec4 displacement[]; };
readonly buffer Contacts { Contact contacts[]; };
#ifdef WEIGHTED
readonly buffer Elasticity { float elasticity[]; };
readonly buffer Loads { vec4 loads[]; };

// At the usual tolerance, pushing out then adds under a thousandth to the energy of the step's motion.
const float STRAIN_WEIGHT = 0.025;
#endif

vec4 term(uint i) {
    vec3 sums = vec3(0);
    for (uint slot = 0; slot < SLOTS; slot++) {
        Contact contact = contacts[SLOTS * i + slot];
        float depth = max(-gap_after(contact, displacement[surface[i]].xyz), 0);
#ifdef WEIGHTED
        depth = max(depth, (depth - rounding) * sqrt(STRAIN_WEIGHT * elasticity[i] / loads[surface[i]].w));
#endif
        sums += vec3(depth * depth, contact.pressure > 0, contact.drag != vec3(0));
    }
    return vec4(sums, 0);
}
