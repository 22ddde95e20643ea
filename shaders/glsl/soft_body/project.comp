// One invocation makes the local step of projective dynamics for a tet: it finds the nearest
// rotation, and the forces toward it.
#version 450
#include "corner_forces.glsl"
#include "corotated.glsl"

mat3 stress_at(uint, Tet tet, mat3 start, mat3 moved) {
    return corotated_stress(start + moved, tet.lame_mu, tet.lame_lambda);
}
