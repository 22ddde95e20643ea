// How a particle's material answers its deformation.
#include <passflow/material.glsl>

// The columns of the elastic deformation gradient less the identity, so that a small strain keeps its digits. The first
// `w` is the material's own state, and the second is the logarithm of the particle's growth in volume.
struct Deformation { vec4 columns[3]; };

layout(push_constant) uniform Constants { float mu; float lambda; float density; float cell_size; };

// The share by which a trial shortens it.
const float TRIAL = 1.0 / 64;

mat3 change_of(Deformation it) {
    return mat3(it.columns[0].xyz, it.columns[1].xyz, it.columns[2].xyz);
}

// Returns the Kirchhoff stress, after the plastic flow that takes from `change`. `modulus` is that of a wave along an `axis`.
mat3 respond(inout mat3 change, inout float state, inout Material m, vec3 axis, out float modulus) {
    mat3 f = mat3(1) + change;
#if defined(MATERIAL_HAS_RETURN_MAP) || defined(MATERIAL_HAS_PRINCIPAL_ENERGY)
    Svd parts = svd(f);
    vec3 stretches = max(parts.sigma, LEAST_STRETCH);
#endif
#ifdef MATERIAL_HAS_RETURN_MAP
    stretches = return_map(stretches, state, m);
    // Putting it together again would add rounding in every step.
    if (stretches != parts.sigma) f = parts.u * diagonal_matrix(stretches) * transpose(parts.v), change = f - mat3(1);
#endif
#ifdef MATERIAL_HAS_PRINCIPAL_ENERGY
    vec3 shorter = stretches * (1 - TRIAL * axis), principal = stretches * principal_stresses(stretches, m);
    modulus = dot(principal - shorter * principal_stresses(shorter, m), axis) / TRIAL;
    return parts.u * diagonal_matrix(principal) * transpose(parts.u);
#else
    mat3 shorter = diagonal_matrix(1 - TRIAL * axis) * f, kirchhoff = stress_of(f, m) * transpose(f);
    modulus = dot(diagonal_of(kirchhoff - stress_of(shorter, m) * transpose(shorter)), axis) / TRIAL;
    return kirchhoff;
#endif
}
