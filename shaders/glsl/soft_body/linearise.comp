// One invocation finds a tet's forces and its stiffness, with the negative eigenvalues removed so
// that Newton's direction always lowers the energy.
#version 450
#include <passflow/each.glsl>
#include <passflow/quaternion.glsl>
#include <passflow/svd.glsl>
#include "corner_forces.glsl"
#include "neo_hookean.glsl"
#include "stiffness.glsl"
#include "viscosity.glsl"

writeonly buffer Stiffnesses { Stiffness stiffnesses[]; };

void each(uint index) {
    Tet tet = tets[index];
    mat3 f = deformation_of(tet);
    NeoHookean material = neo_hookean(f, tet.lame_mu, tet.lame_lambda);
    mat3 stress = stress_of(material, f);
    if (VISCOSITY > 0) {
        mat3 growth = strain_change(GRADIENT(tet, positions), GRADIENT(tet, displacement));
        stress += f * viscous_stress(growth, tet.lame_mu, tet.lame_lambda);
    }
    store_forces(index, tet, stress);

    // An isotropic material's nine eigenmodes are three stretches, three twists and three flips.
    Svd parts = svd(f);
    float unit = material.mu + material.lambda;
    mat3 stretch = positive_part(stretch_stiffness(material, parts.sigma) / unit) * (unit * tet.volume);
    vec3 twist = max(material.shear + material.pressure * parts.sigma, 0) * tet.volume;
    vec3 flip = max(material.shear - material.pressure * parts.sigma, 0) * tet.volume;
    if (VISCOSITY > 0) {
        vec3 squares = parts.sigma * parts.sigma;
        vec2 moduli = vec2(tet.lame_mu, tet.lame_lambda) * (tet.volume * VISCOSITY / clock.step);
        stretch += diagonal_matrix(2 * moduli.x * squares) + moduli.y * outerProduct(parts.sigma, parts.sigma);
        flip += moduli.x * (squares.yzx + squares.zxy);
    }
    vec3 straight = (flip + twist) / 2, crossed = (flip - twist) / 2;

    mat3 g = transpose(parts.v) * shape_gradients(tet);
    stiffnesses[index] = Stiffness(
        vec4[](vec4(-(g[0] + g[1] + g[2]), 0), vec4(g[0], 0), vec4(g[1], 0), vec4(g[2], 0)),
        quaternion_from_matrix(parts.u),
        vec4(diagonal_of(stretch), straight.x),
        vec4(off_diagonal_of(stretch), straight.y),
        vec4(crossed, straight.z));
}
