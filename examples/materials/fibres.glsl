// Neo-Hookean rubber with cords in it, which resist stretching and not shortening.
#pragma parameter cords 1 0 0
// Their Young's modulus, in Pa.
#pragma parameter cord_modulus 1e7

float energy(mat3 f, Material m) {
    float swelling = log(determinant(f)), strain = max(length(f * normalize(m.cords)) - 1, 0);
    float rubber = m.mu / 2 * (double_dot(f, f) - 3) - m.mu * swelling + m.lambda / 2 * swelling * swelling;
    return rubber + m.cord_modulus / 2 * strain * strain;
}
