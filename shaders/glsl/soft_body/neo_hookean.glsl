// The stable Neo-Hookean material of Smith, de Goes and Kim (2018), with I = F : F and J = det F:
//
//     energy = mu/2 (I − 3) − mu/2 log(I + 1) + lambda/2 (J − 1 − 3 mu / (4 lambda))²
//
// It is smooth for flat and inverted elements, and pushes them back out.
#include <passflow/matrix3.glsl>

struct NeoHookean {
    float mu;
    float lambda;
    // I + 1
    float size;
    // The stress is shear · F + pressure · cofactor(F).
    float shear;
    float pressure;
};

// The material at the deformation `f`. At small strain it has the given Lamé parameters.
NeoHookean neo_hookean(mat3 f, float lame_mu, float lame_lambda) {
    float mu = 4.0 / 3 * lame_mu, lambda = lame_lambda + 5.0 / 6 * lame_mu;
    float size = double_dot(f, f) + 1;
    return NeoHookean(mu, lambda, size, mu - mu / size, lambda * (determinant(f) - 1) - 0.75 * mu);
}

mat3 stress_of(NeoHookean material, mat3 f) {
    return material.shear * f + material.pressure * cofactor(f);
}

// The second derivative by the singular values `sigma`.
mat3 stretch_stiffness(NeoHookean material, vec3 sigma) {
    vec3 areas = sigma.yzx * sigma.zxy;
    return symmetric_matrix(vec3(material.shear), material.pressure * sigma)
         + outerProduct(sigma, sigma) * (2 * material.mu / (material.size * material.size))
         + outerProduct(areas, areas) * material.lambda;
}

// The rise in energy from `f` to f + s · `change`, less its linear part, for four values of s.
// Subtracting two energies would lose it to rounding.
vec4 energy_remainders(NeoHookean material, mat3 f, mat3 change, vec4 s) {
    vec4 squares = s * s * double_dot(change, change);
    vec4 curved_volume = s * s * (double_dot(f, cofactor(change)) + s * determinant(change));
    vec4 volume = s * double_dot(cofactor(f), change) + curved_volume;
    vec4 y = (2 * s * double_dot(f, change) + squares) / material.size;
    vec4 series = y * y * (0.5 - y * (1.0 / 3 - y * (0.25 - y * 0.2)));
    vec4 logarithm = mix(y - log(1 + y), series, lessThan(abs(y), vec4(0.1)));
    return 0.5 * (material.shear * squares + material.mu * logarithm + material.lambda * volume * volume)
         + material.pressure * curved_volume;
}
