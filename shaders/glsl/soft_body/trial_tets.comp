// One workgroup sums, over a block of tets, the nonlinear rise in energy at each trial length.
#version 450
#include "law.glsl"
#include "../ops/reduce.glsl"
#include "../implicit/line_search.glsl"
#include "viscosity.glsl"

readonly buffer Positions { vec4 positions[]; };
readonly buffer Displacement { vec4 displacement[]; };
readonly buffer Direction { vec4 direction[]; };

vec4 term(uint index) {
    Tet tet = tets[index];
    mat3 start = GRADIENT(tet, positions), moved = GRADIENT(tet, displacement), f = start + moved, change = GRADIENT(tet, direction);
    vec4 rises = remainders_under(law_at(index), f, change, trial_lengths());
    if (VISCOSITY > 0) {
        rises += viscous_remainders(f, strain_change(start, moved), change, tet.lame_mu, tet.lame_lambda, trial_lengths());
    }
    return tet.volume * rises;
}
