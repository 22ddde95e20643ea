// One invocation sums the mass of a layer, its moments, and the momentum that contact has taken from it, all
// about the island's root. It then leaves only a sample of a wide layer in its list.
#version 450
#include <passflow/each.glsl>
#include "../../stepping/clock.glsl"
#include "../load.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Roots { uint roots[]; };
readonly buffer Bodies { Body bodies[]; };
readonly buffer Motions { Motion motions[]; };
readonly buffer Unhindered { Motion unhindered[]; };
buffer Heads { uint heads[]; };
buffer Next { uint next[]; };
writeonly buffer Sums { mat4 sums[]; };

// Nothing under a wider layer than this tips as one body.
const uint WIDEST = 8192;
const float SAMPLE = 32;

mat4 terms_of(uint body) {
    Load load = load_of(bodies[body]);
    vec3 arm = bodies[body].position - bodies[roots[body]].position;
    mat3 inertia = inertia_of(load) + load.mass * point_inertia(arm);
    Motion lost = unhindered[body];
    add(lost, motions[body], -1);
    Motion taken = impulse_at(load.mass * lost.linear, arm);
    taken.angular += inertia_of(load) * lost.angular;
    vec3 diagonal = diagonal_of(inertia), off = off_diagonal_of(inertia);
    return mat4(load.mass * vec4(arm, 1), vec4(diagonal, off.x), vec4(taken.linear, off.y), vec4(taken.angular, off.z));
}

void each(uint slot) {
    mat4 quanta = mat4(0), sum = mat4(0);
    uint count = 0, head = heads[slot];
    for (uint at = head; at != 0 && count <= WIDEST; at = next[at - 1], count++) {
        mat4 terms = terms_of(at - 1);
        for (int i = 0; i < 4; i++) quanta[i] = max(quanta[i], abs(terms[i]));
    }
    if (count > WIDEST) head = 0;
    // Whole numbers add exactly, so the list's order does not show.
    for (int i = 0; i < 4; i++) quanta[i] = max(quanta[i] * (count * exp2(-23)), 1e-30);
    uint kept = 0;
    for (uint at = head; at != 0;) {
        uint body = at - 1, hash = (body + floatBitsToUint(clock.time)) * 2654435761u;
        mat4 terms = terms_of(body);
        for (int i = 0; i < 4; i++) sum[i] += round(terms[i] / quanta[i]);
        at = next[body];
        if (float(hash >> 16) * count < SAMPLE * 65536) next[body] = kept, kept = body + 1;
    }
    heads[slot] = kept, sums[slot] = matrixCompMult(sum, quanta);
}
