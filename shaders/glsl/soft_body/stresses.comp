// One invocation finds a tet's Cauchy stress, and its largest strain.
#version 450
#include <passflow/each.glsl>
#include "corotated.glsl"
#include "neo_hookean.glsl"
#include "tet.glsl"

struct TetStress { vec3 normal; float von_mises; vec3 shear; float strain; };

readonly buffer Positions { vec4 positions[]; };
writeonly buffer Stresses { TetStress stresses[]; };

// A tet that has less of its volume than this has no true stress to speak of.
const float LEAST_VOLUME = 0.01;

mat3 cauchy_stress(Tet tet, out mat3 f) {
    f = GRADIENT(tet, positions);
#ifdef COROTATED
    mat3 nominal = corotated_stress(f, tet.lame_mu, tet.lame_lambda);
#else
    mat3 nominal = stress_of(neo_hookean(f, tet.lame_mu, tet.lame_lambda), f);
#endif
    return nominal * transpose(f) / max(abs(determinant(f)), LEAST_VOLUME);
}

void each(uint index) {
    mat3 f;
#ifdef QUADRATIC
    // Of its eight parts, the four at the corners each hold a Gauss point, and the others meet at the centre.
    Tet centre = tets[index / 8 * POINTS + CENTRE], own = tets[index / 8 * POINTS + index % 4];
    if (index % 8 >= CENTRE) own.barycentric = centre.barycentric;
    mat3 stress = cauchy_stress(centre, f);
    stress += cauchy_stress(own, f);
#else
    mat3 stress = cauchy_stress(tets[index], f);
#endif
    mat3 deviator = stress - mat3(trace(stress) / 3);
    vec3 strains = svd(f).sigma - 1;
    float most = max(strains.x, max(strains.y, strains.z)), least = min(strains.x, min(strains.y, strains.z));
    float von_mises = sqrt(1.5 * double_dot(deviator, deviator)), strain = most > -least ? most : least;
    stresses[index] = TetStress(diagonal_of(stress), von_mises, off_diagonal_of(stress).zxy, strain);
}
