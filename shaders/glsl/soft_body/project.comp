// One invocation makes the local step of projective dynamics for a tet: it finds the nearest
// rotation, and the forces toward it.
#version 450
#include "law.glsl"
#include "corner_forces.glsl"

mat3 stress_at(uint index, Tet, mat3 start, mat3 moved) {
    return stress_under(law_at(index), start + moved);
}
