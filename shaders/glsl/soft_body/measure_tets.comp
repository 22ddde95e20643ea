// One workgroup sums the elastic energy, the volume and the inversions of a block of tets.
#version 450
#include "law.glsl"
#include "../ops/reduce.glsl"
#include "deformation.glsl"

vec4 term(uint index) {
    Tet tet = tets[index];
    mat3 f = deformation_of(tet);
    Law law = law_at(index);
    float density = 0;
    ADD_TERMS(density, law, energy_of(f, m))
#ifdef QUADRATIC
    if (tet.point == CENTRE) return vec4(tet.volume * density, 0, determinant(f) <= 0, 0);
    return vec4(tet.volume * density, tet.volume * determinant(f), 0, 0);
#else
    return vec4(tet.volume * density, tet.volume * determinant(f), determinant(f) <= 0, 0);
#endif
}
