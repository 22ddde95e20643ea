// A compressible Neo-Hookean solid, which springs back.
#pragma default young_modulus 1e5
#pragma default poisson_ratio 0.3
#pragma default density 1000

mat3 stress(mat3 f, Material m) {
    float volume = determinant(f);
    return m.mu * f + (m.lambda * log(volume) - m.mu) / volume * cofactor(f);
}
