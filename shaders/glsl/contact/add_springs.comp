// One invocation puts a vertex's contacts into the linear system of an implicit step.
#version 450
#include <passflow/each.glsl>
#include "../linear/block.glsl"
#include "augmented.glsl"

readonly buffer Displacement { vec4 displacement[]; };
readonly buffer Contacts { Contact contacts[]; };
writeonly buffer LinearisedAt { vec4 linearised_at[]; };
buffer Forces { vec4 forces[]; };
buffer Springs { float springs[]; };

void each(uint i) {
    uint vertex = surface[i];
    vec3 force = vec3(0);
    linearised_at[i] = displacement[vertex];
    mat3 spring = mat3(0);
    for (uint at = SLOTS * i; at < SLOTS * (i + 1); at++) {
        Linearised part = linearise(contacts[at], displacement[vertex].xyz, stiffnesses[i]);
        force += part.force;
        spring += part.spring;
    }
    if (spring == mat3(0)) return;
    forces[vertex].xyz += force;
    STORE_BLOCK(springs, vertex, LOAD_BLOCK(springs, vertex) + spring);
}
