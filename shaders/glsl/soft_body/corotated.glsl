// Linear elasticity in each element's rotated frame, with R the rotation nearest to F:
//
//     energy = mu ‖F − R‖² + lambda/2 trace(RᵀF − 1)²
#include <passflow/svd.glsl>

mat3 corotated_stress(mat3 f, float mu, float lambda) {
    Svd parts = svd(f);
    vec3 strain = parts.sigma - 1;
    vec3 principal = 2 * mu * strain + lambda * (strain.x + strain.y + strain.z);
    return parts.u * diagonal_matrix(principal) * transpose(parts.v);
}

float corotated_energy(mat3 f, float mu, float lambda) {
    vec3 strain = svd(f).sigma - 1;
    float swelling = strain.x + strain.y + strain.z;
    return mu * dot(strain, strain) + 0.5 * lambda * swelling * swelling;
}
