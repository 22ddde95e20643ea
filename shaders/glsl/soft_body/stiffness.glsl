// A tet's 12×12 stiffness, in the frames of its deformation's SVD, where it takes only 12 numbers.
#include <passflow/matrix3.glsl>

struct Stiffness {
    // The shape gradients of the four corners, in the rest frame V, and in `w` the point's barycentric coordinates.
    vec4 gradients[4];
    // The deformed frame U.
    vec4 rotation;
    // For each corner pair (a, b), entry (p, q) of the block is
    //     stretch[p][q] · a[p] · b[q] + crossed[p][q] · a[q] · b[p],
    // and the diagonal also gets straight · (a * b). All three matrices are symmetric, and the
    // last two have nothing on their diagonals. They are packed as (yz, zx, xy).
    vec4 stretch_diagonal_and_straight_x;
    vec4 stretch_off_and_straight_y;
    vec4 crossed_and_straight_z;
};

vec4 point_of(vec4 gradients[4]) {
    return vec4(gradients[0].w, gradients[1].w, gradients[2].w, gradients[3].w);
}

// What an anisotropic material has besides. A column is for a flip: its coupling to the three stretches, and in
// `w` the coupling of the other two flips.
struct Anisotropy { mat3x4 flips; };

mat3 among_flips(Anisotropy it) {
    return symmetric_matrix(vec3(0), transpose(it.flips)[3]);
}

// What it adds to the block between the corners with the shape gradients `a` and `b`.
mat3 anisotropic_block(Anisotropy it, vec3 a, vec3 b) {
    mat3 coupling = mat3(it.flips), of_a = symmetric_matrix(vec3(0), a / 2), of_b = symmetric_matrix(vec3(0), b / 2);
    return diagonal_matrix(a) * coupling * of_b + of_a * (transpose(coupling) * diagonal_matrix(b) + among_flips(it) * of_b);
}

// What it adds to the stress against a `change` of the deformation.
mat3 anisotropic_stress(Anisotropy it, mat3 change) {
    vec3 flips = off_diagonal_of(change + transpose(change)) / 2;
    return symmetric_matrix(mat3(it.flips) * flips, (diagonal_of(change) * mat3(it.flips) + among_flips(it) * flips) / 2);
}
