// One invocation makes the local step of projective dynamics for a tet: it finds the nearest
// rotation, and the forces toward it.
#version 450
#include <passflow/each.glsl>
#include "corner_forces.glsl"
#include "corotated.glsl"

void each(uint index) {
    Tet tet = tets[index];
    store_forces(index, tet, corotated_stress(deformation_of(tet), tet.lame_mu, tet.lame_lambda));
}
