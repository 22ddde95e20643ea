// The stable Neo-Hookean material of Smith, de Goes and Kim (2018), from its energy alone.

float energy(mat3 f, Material m) {
    float mu = 4.0 / 3 * m.mu, lambda = m.lambda + 5.0 / 6 * m.mu;
    float size = double_dot(f, f), swelling = determinant(f) - 1 - 0.75 * mu / lambda;
    return mu / 2 * (size - 3 - log(size + 1)) + lambda / 2 * swelling * swelling;
}
