// One invocation finds a tet's forces and its stiffness, with the negative eigenvalues removed so
// that Newton's direction always lowers the energy. A quadratic tet keeps those of its twists: in a bent plate they
// cancel the stretched side's, which alone would be far stiffer than the bending.
#version 450
#include <passflow/quaternion.glsl>
#include <passflow/svd.glsl>
#include "corner_forces.glsl"
#include "corotated.glsl"
#include "neo_hookean.glsl"
#include "stiffness.glsl"
#include "viscosity.glsl"

writeonly buffer Stiffnesses { Stiffness stiffnesses[]; };

mat3 stress_at(uint index, Tet tet, mat3 start, mat3 moved) {
    mat3 f = start + moved;
    // An isotropic material's nine eigenmodes are three stretches, three twists and three flips.
    Svd parts = svd(f);
#ifdef COROTATED
    vec3 principal = corotated_stresses(parts.sigma, tet.lame_mu, tet.lame_lambda);
    mat3 stress = parts.u * diagonal_matrix(principal) * transpose(parts.v);
    mat3 stretch = symmetric_matrix(vec3(2 * tet.lame_mu + tet.lame_lambda), vec3(tet.lame_lambda)) * tet.volume;
    vec3 twist = (principal.yzx + principal.zxy) / max(parts.sigma.yzx + parts.sigma.zxy, 0.1) * tet.volume;
    vec3 flip = vec3(2 * tet.lame_mu * tet.volume);
#else
    NeoHookean material = neo_hookean(f, tet.lame_mu, tet.lame_lambda);
    mat3 stress = stress_of(material, f);
    float unit = max(material.mu + material.lambda, 1e-20);
    mat3 stretch = positive_part(stretch_stiffness(material, parts.sigma) / unit) * (unit * tet.volume);
    vec3 twist = (material.shear + material.pressure * parts.sigma) * tet.volume;
    vec3 flip = max(material.shear - material.pressure * parts.sigma, 0) * tet.volume;
#endif
#ifndef QUADRATIC
    twist = max(twist, 0);
#endif
    if (VISCOSITY > 0) {
        stress += f * viscous_stress(strain_change(start, moved), tet.lame_mu, tet.lame_lambda);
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
    return stress;
}
