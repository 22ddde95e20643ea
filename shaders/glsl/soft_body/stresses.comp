// One invocation finds a tet's Cauchy stress, and its largest strain.
#version 450
#include "law.glsl"
#include <passflow/each.glsl>
#include "deformation.glsl"

struct TetStress { vec3 normal; float von_mises; vec3 shear; float strain; };

writeonly buffer Stresses { TetStress stresses[]; };

// A tet that has less of its volume than this has no true stress to speak of.
const float LEAST_VOLUME = 0.01;

mat3 cauchy_stress(uint index, Tet tet, out mat3 f) {
    f = deformation_of(tet);
    return stress_under(law_at(index), f) * transpose(f) / max(abs(determinant(f)), LEAST_VOLUME);
}

void each(uint index) {
    mat3 f;
#ifdef QUADRATIC
    // Of its eight parts, the four at the corners each hold a Gauss point, and the others meet at the centre.
    uint centre = index / 8 * POINTS + CENTRE, point = index / 8 * POINTS + index % 4;
    Tet own = tets[point];
    if (index % 8 >= CENTRE) own.barycentric = tets[centre].barycentric;
    mat3 cauchy = cauchy_stress(centre, tets[centre], f);
    cauchy += cauchy_stress(point, own, f);
#else
    mat3 cauchy = cauchy_stress(index, tets[index], f);
#endif
    mat3 deviator = cauchy - mat3(trace(cauchy) / 3);
    vec3 strains = svd(f).sigma - 1;
    float most = max(strains.x, max(strains.y, strains.z)), least = min(strains.x, min(strains.y, strains.z));
    float von_mises = sqrt(1.5 * double_dot(deviator, deviator)), strain = most > -least ? most : least;
    stresses[index] = TetStress(diagonal_of(cauchy), von_mises, off_diagonal_of(cauchy).zxy, strain);
}
