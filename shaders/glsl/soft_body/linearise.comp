// One invocation finds a tet's forces and its stiffness, with the negative eigenvalues removed so
// that Newton's direction always lowers the energy. A quadratic tet keeps those of its twists: in a bent plate they
// cancel the stretched side's, which alone would be far stiffer than the bending.
#version 450
#include "law.glsl"
#include <passflow/quaternion.glsl>
#include "corner_forces.glsl"
#include "stiffness.glsl"
#include "viscosity.glsl"

writeonly buffer Stiffnesses { Stiffness stiffnesses[]; };
#ifdef ANISOTROPIC
#include "differences.glsl"
writeonly buffer Anisotropies { mat3x4 anisotropies[]; };
#endif

mat3 stress_at(uint index, Tet tet, mat3 start, mat3 moved) {
    mat3 f = start + moved;
    Law law = law_at(index);
    Svd parts = svd(f);
    mat3 nominal = stress_under(law, f);
#ifdef ANISOTROPIC
    Anisotropy anisotropy;
    Modes modes = differenced_modes(law, f, parts, nominal, anisotropy);
    anisotropies[index] = anisotropy.flips * tet.volume;
#else
    Modes modes = stiffness(parts, material_of(law.mu, law.lambdas.x));
#endif
    mat3 stretch = modes.stretch * tet.volume;
    vec3 twist = modes.twist * tet.volume, flip = modes.flip * tet.volume;
#ifndef QUADRATIC
    twist = max(twist, 0);
#endif
    if (VISCOSITY > 0) {
        nominal += f * viscous_stress(strain_change(start, moved), tet.lame_mu, tet.lame_lambda);
        vec3 squares = parts.sigma * parts.sigma;
        vec2 moduli = vec2(tet.lame_mu, tet.lame_lambda) * (tet.volume * VISCOSITY / clock.step);
        stretch += diagonal_matrix(2 * moduli.x * squares) + moduli.y * outerProduct(parts.sigma, parts.sigma);
        flip += moduli.x * (squares.yzx + squares.zxy);
    }
    vec3 straight = (flip + twist) / 2, crossed = (flip - twist) / 2;

    mat3 g = transpose(parts.v) * shape_gradients(tet);
    vec4 at = POINT_OF(tet);
    stiffnesses[index] = Stiffness(
        vec4[](vec4(-(g[0] + g[1] + g[2]), at.x), vec4(g[0], at.y), vec4(g[1], at.z), vec4(g[2], at.w)),
        quaternion_from_matrix(parts.u),
        vec4(diagonal_of(stretch), straight.x),
        vec4(off_diagonal_of(stretch), straight.y),
        vec4(crossed, straight.z));
    return nominal;
}
