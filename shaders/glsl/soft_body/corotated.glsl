// Linear elasticity in each element's rotated frame, with R the rotation nearest to F:
//
//     energy = mu ‖F − R‖² + lambda/2 trace(RᵀF − 1)²
#include <passflow/svd.glsl>

// The principal ones, at the stretches `sigma`.
vec3 corotated_stresses(vec3 sigma, float mu, float lambda) {
    vec3 strain = sigma - 1;
    return 2 * mu * strain + lambda * (strain.x + strain.y + strain.z);
}

mat3 corotated_stress(mat3 f, float mu, float lambda) {
    Svd parts = svd(f);
    return parts.u * diagonal_matrix(corotated_stresses(parts.sigma, mu, lambda)) * transpose(parts.v);
}

// About the rise in energy from `f` to f + s · `change`, less its linear part. The turn in that stretches by half
// its square.
vec4 corotated_remainders(mat3 f, mat3 change, float mu, float lambda, vec4 s) {
    Svd parts = svd(f);
    mat3 local = transpose(parts.u) * change * parts.v, first = 0.5 * (local + transpose(local));
    mat3 second = 0.5 * transpose(local - first) * (local - first);
    vec4 squares = double_dot(first, first) + s * (2 * double_dot(first, second) + s * double_dot(second, second));
    vec4 dilatation = trace(first) + s * trace(second);
    float turning = dot(corotated_stresses(parts.sigma, mu, lambda), diagonal_of(second));
    return s * s * (mu * squares + 0.5 * lambda * dilatation * dilatation + turning);
}

float corotated_energy(mat3 f, float mu, float lambda) {
    vec3 strain = svd(f).sigma - 1;
    float dilatation = strain.x + strain.y + strain.z;
    return mu * dot(strain, strain) + 0.5 * lambda * dilatation * dilatation;
}
