// One workgroup sums the elastic energy, the volume and the inversions of a block of tets.
#version 450
#include "../ops/reduce.glsl"
#include "corotated.glsl"
#include "neo_hookean.glsl"
#include "tet.glsl"

readonly buffer Positions { vec4 positions[]; };

vec4 term(uint index) {
    Tet tet = tets[index];
    mat3 f = GRADIENT(tet, positions);
#ifdef COROTATED
    float energy = corotated_energy(f, tet.lame_mu, tet.lame_lambda);
#else
    // Measured from the nearest rotation, where energy and stress are zero.
    NeoHookean at_rest = neo_hookean(mat3(1), tet.lame_mu, tet.lame_lambda);
    float energy = energy_remainders(at_rest, mat3(1), diagonal_matrix(svd(f).sigma - 1), vec4(1)).x;
#endif
#ifdef QUADRATIC
    if (tet.point == CENTRE) return vec4(tet.volume * energy, 0, determinant(f) <= 0, 0);
    return vec4(tet.volume * energy, tet.volume * determinant(f), 0, 0);
#else
    return vec4(tet.volume * energy, tet.volume * determinant(f), determinant(f) <= 0, 0);
#endif
}
