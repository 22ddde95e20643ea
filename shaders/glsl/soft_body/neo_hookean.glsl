// The stable Neo-Hookean material of Smith, de Goes and Kim (2018), with I = F : F and J = det F:
//
//     energy = mu/2 (I − 3) − mu/2 log(I + 1) + lambda/2 (J − 1 − 3 mu / (4 lambda))²
//
// It is smooth for flat and inverted elements, and pushes them back out.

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
NeoHookean neo_hookean(mat3 f, Material m) {
    float mu = 4.0 / 3 * m.mu, lambda = m.lambda + 5.0 / 6 * m.mu;
    float size = double_dot(f, f) + 1;
    return NeoHookean(mu, lambda, size, mu - mu / size, lambda * (determinant(f) - 1) - 0.75 * mu);
}

mat3 stress(mat3 f, Material m) {
    NeoHookean it = neo_hookean(f, m);
    return it.shear * f + it.pressure * cofactor(f);
}

Modes stiffness(Svd parts, Material m) {
    vec3 sigma = parts.sigma, areas = sigma.yzx * sigma.zxy;
    NeoHookean it = neo_hookean(diagonal_matrix(sigma), m);
    mat3 stretch = symmetric_matrix(vec3(it.shear), it.pressure * sigma)
                 + outerProduct(sigma, sigma) * (2 * it.mu / (it.size * it.size)) + outerProduct(areas, areas) * it.lambda;
    float unit = max(it.mu + it.lambda, 1e-20);
    return Modes(positive_part(stretch / unit) * unit, it.shear + it.pressure * sigma, max(it.shear - it.pressure * sigma, 0));
}

vec4 energy_remainders(mat3 f, mat3 change, vec4 s, Material m) {
    NeoHookean it = neo_hookean(f, m);
    vec4 squares = s * s * double_dot(change, change);
    vec4 curved_volume = s * s * (double_dot(f, cofactor(change)) + s * determinant(change));
    vec4 volume = s * double_dot(cofactor(f), change) + curved_volume;
    vec4 y = (2 * s * double_dot(f, change) + squares) / it.size;
    vec4 series = y * y * (0.5 - y * (1.0 / 3 - y * (0.25 - y * 0.2)));
    vec4 logarithm = mix(y - log(1 + y), series, lessThan(abs(y), vec4(0.1)));
    return 0.5 * (it.shear * squares + it.mu * logarithm + it.lambda * volume * volume) + it.pressure * curved_volume;
}

// Measured from the nearest rotation, where energy and stress are zero.
float energy(mat3 f, Material m) {
    return energy_remainders(mat3(1), diagonal_matrix(svd(f).sigma - 1), vec4(1), m).x;
}
