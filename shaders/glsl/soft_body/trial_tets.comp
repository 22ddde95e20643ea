// One workgroup sums, over a block of tets, the nonlinear rise in energy at each trial length.
#version 450
#include "../ops/reduce.glsl"
#include "../implicit/line_search.glsl"
#include "neo_hookean.glsl"
#include "tet.glsl"

readonly buffer Positions { vec4 positions[]; };
readonly buffer Displacement { vec4 displacement[]; };
readonly buffer Direction { vec4 direction[]; };

vec4 term(uint index) {
    Tet tet = tets[index];
    mat3 f = GRADIENT(tet, positions) + GRADIENT(tet, displacement);
    NeoHookean material = neo_hookean(f, tet.lame_mu, tet.lame_lambda);
    return tet.volume * energy_remainders(material, f, GRADIENT(tet, direction), trial_lengths());
}
