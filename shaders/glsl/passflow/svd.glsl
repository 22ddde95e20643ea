// The singular value decomposition of a 3×3 matrix, in the form that elasticity needs.
#ifndef PASSFLOW_SVD_GLSL
#define PASSFLOW_SVD_GLSL
#include <passflow/matrix3.glsl>

// a = u · diagonal(sigma) · vᵀ. Both u and v are rotations, so if `a` is inverted the last and
// smallest value is negative. u · vᵀ is the rotation nearest to `a`.
struct Svd {
    mat3 u;
    vec3 sigma;
    mat3 v;
};

// It is finite for any matrix with entries under 1e8, flat or zero ones included.
Svd svd(mat3 a) {
    vec3 squares;
    mat3 v;
    symmetric_eigen(transpose(a) * a, squares, v);

    // Longest first. Negating one of two exchanged columns keeps v a rotation.
    if (squares.x < squares.y) squares = squares.yxz, v = mat3(v[1], -v[0], v[2]);
    if (squares.y < squares.z) squares = squares.xzy, v = mat3(v[0], v[2], -v[1]);
    if (squares.x < squares.y) v = mat3(v[1], -v[0], v[2]);

    mat3 axes = a * v;
    float longest = length(axes[0]);
    vec3 u0 = longest > 1e-15 ? axes[0] / longest : v[0];
    vec3 across = axes[1] - u0 * dot(u0, axes[1]);
    vec3 u1 = length(across) > 1e-15 + 1e-5 * longest ? normalize(across) : any_perpendicular(u0);
    vec3 u2 = cross(u0, u1);
    return Svd(mat3(u0, u1, u2), vec3(longest, dot(u1, axes[1]), dot(u2, axes[2])), v);
}

#endif
