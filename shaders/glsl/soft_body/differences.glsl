// The stiffness of a model that gives none, by central differences of its stress in the frames of the SVD.
//
// The six strains there are three stretches and three flips. If the model is anisotropic, all of them are coupled.
#extension GL_EXT_control_flow_attributes : require
#include "law.glsl"

// Its rounding and its truncation are each about 1e-5 of the largest modulus.
const float DIFFERENCE = 1.0 / 256;

mat3 strain_mode(Svd parts, uint mode) {
    vec3 stretch = vec3(equal(uvec3(mode), uvec3(0, 1, 2))), flip = vec3(equal(uvec3(mode), uvec3(3, 4, 5)));
    return parts.u * symmetric_matrix(stretch, flip) * transpose(parts.v);
}

// The slopes along the stretches and along the flips. Those before the `first` mode may be left out.
mat2x3 strain_slopes(Law law, mat3 f, Svd parts, uint first) {
#ifdef PASSFLOW_SLOPES_ARE_CHEAPER
    mat2x3 slopes = mat2x3(0);
    mat3 excess = passflow_excess(f);
    for (uint mode = first; mode < 6; mode++) {
        mat2x3 unit = mat2x3(vec3(equal(uvec3(mode), uvec3(0, 1, 2))), vec3(equal(uvec3(mode), uvec3(3, 4, 5))));
        slopes += slope_under(law, f, excess, strain_mode(parts, mode)) * unit;
    }
    return slopes;
#else
    mat3 local = transpose(parts.u) * stress_under(law, f) * parts.v;
    return mat2x3(diagonal_of(local), off_diagonal_of(local + transpose(local)));
#endif
}

// Adds to the diagonal what makes the matrix of this lower triangle semidefinite, by the modified Cholesky
// factorisation of Gill and Murray (1974). One that is so already stays as it is.
void make_semidefinite(inout float lower[6][6]) {
    float rest[6][6] = lower;
    [[unroll]] for (uint column = 0; column < 6; column++) {
        float largest = 0, bound = 1e-20;
        [[unroll]] for (uint row = column + 1; row < 6; row++) {
            largest = max(largest, abs(rest[row][column])), bound = max(bound, abs(rest[row][row]));
        }
        float pivot = max(rest[column][column], largest * (largest / max(bound, largest)));
        lower[column][column] += pivot - rest[column][column];
        [[unroll]] for (uint row = column + 1; row < 6; row++) {
            float factor = rest[row][column] / max(pivot, 1e-20);
            [[unroll]] for (uint other = column + 1; other <= row; other++) rest[row][other] -= factor * rest[other][column];
        }
    }
}

// A twist's stiffness follows from the `stress`, since turning changes no energy.
Modes differenced_modes(Law law, mat3 f, Svd parts, mat3 stress, out Anisotropy anisotropy) {
    float h[6][6];
    [[unroll]] for (uint entry = 0; entry < 36; entry++) h[entry / 6][entry % 6] = 0;
    for (uint side = 0; side < 12; side++) {
        float shift = side % 2 == 0 ? DIFFERENCE : -DIFFERENCE;
        mat2x3 slopes = strain_slopes(law, f + shift * strain_mode(parts, side / 2), parts, side / 2) * (0.5 / shift);
        [[unroll]] for (uint entry = 0; entry < 36; entry++) {
            uint row = entry / 6, column = entry % 6;
            if (column <= row) h[row][column] += column == side / 2 ? slopes[row / 3][row % 3] : 0;
        }
    }
    make_semidefinite(h);
    anisotropy = Anisotropy(mat3x4(h[3][0], h[3][1], h[3][2], h[5][4], h[4][0], h[4][1], h[4][2], h[5][3], h[5][0], h[5][1], h[5][2], h[4][3]));
    vec3 principal = diagonal_of(transpose(parts.u) * stress * parts.v);
    return Modes(
        symmetric_matrix(vec3(h[0][0], h[1][1], h[2][2]), vec3(h[2][1], h[2][0], h[1][0])),
        (principal.yzx + principal.zxy) / max(parts.sigma.yzx + parts.sigma.zxy, 0.1),
        vec3(h[3][3], h[4][4], h[5][5]) / 2);
}
