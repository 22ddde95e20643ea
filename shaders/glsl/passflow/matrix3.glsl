// Algebra on 3×3 matrices.
#ifndef PASSFLOW_MATRIX3_GLSL
#define PASSFLOW_MATRIX3_GLSL

mat3 diagonal_matrix(vec3 d) {
    return mat3(d.x, 0, 0, 0, d.y, 0, 0, 0, d.z);
}

// The symmetric matrix with this diagonal, and with (yz, zx, xy) off it.
mat3 symmetric_matrix(vec3 diagonal, vec3 off) {
    return mat3(diagonal.x, off.z, off.y, off.z, diagonal.y, off.x, off.y, off.x, diagonal.z);
}

vec3 diagonal_of(mat3 a) {
    return vec3(a[0][0], a[1][1], a[2][2]);
}

// The entries (yz, zx, xy) of a symmetric matrix.
vec3 off_diagonal_of(mat3 a) {
    return vec3(a[1][2], a[2][0], a[0][1]);
}

float trace(mat3 a) {
    return a[0][0] + a[1][1] + a[2][2];
}

// The sum of the products of corresponding entries.
float double_dot(mat3 a, mat3 b) {
    return dot(a[0], b[0]) + dot(a[1], b[1]) + dot(a[2], b[2]);
}

// The derivative of the determinant, which exists even where the inverse does not.
mat3 cofactor(mat3 a) {
    return mat3(cross(a[1], a[2]), cross(a[2], a[0]), cross(a[0], a[1]));
}

// A unit vector at right angles to the unit vector `v`.
vec3 any_perpendicular(vec3 v) {
    return normalize(cross(v, abs(v.x) < 0.6 ? vec3(1, 0, 0) : vec3(0, 1, 0)));
}

// Splits a symmetric matrix into vectors · diagonal(values) · vectorsᵀ, where `vectors` is a
// rotation. The values are in no particular order, and must be under 1e18.
void symmetric_eigen(mat3 a, out vec3 values, out mat3 vectors) {
    values = diagonal_of(a);
    vectors = mat3(1);
    vec3 off = off_diagonal_of(a);
    // Four sweeps of Jacobi rotations. Each clears the xy entry, then turns the axes' names.
    for (int turn = 0; turn < 12; turn++) {
        float gap = values.y - values.x, twice = 2 * off.z;
        float t = (gap < 0 ? -twice : twice) / max(abs(gap) + length(vec2(gap, twice)), 1e-18);
        float c = inversesqrt(1 + t * t), s = t * c;
        values = vec3(values.y + t * off.z, values.z, values.x - t * off.z);
        off = vec3(c * off.y - s * off.x, 0, s * off.y + c * off.x);
        vectors = mat3(s * vectors[0] + c * vectors[1], vectors[2], c * vectors[0] - s * vectors[1]);
    }
#ifdef PASSFLOW_DIFFERENTIATED
    // The vectors have no derivative where two values meet, and the values' needs none. Bits have none either.
    for (int k = 0; k < 3; k++) vectors[k] = uintBitsToFloat(floatBitsToUint(vectors[k]));
    values = diagonal_of(transpose(vectors) * a * vectors);
#endif
}

// The nearest symmetric matrix with no negative eigenvalue.
mat3 positive_part(mat3 a) {
    if (a[0][0] > 0 && a[0][0] * a[1][1] > a[0][1] * a[0][1] && determinant(a) > 0) return a;
    vec3 values;
    mat3 vectors;
    symmetric_eigen(a, values, vectors);
    return vectors * diagonal_matrix(max(values, 0)) * transpose(vectors);
}

#endif
