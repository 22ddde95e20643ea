// A tet's 12×12 stiffness, in the frames of its deformation's SVD, where it takes only 12 numbers.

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
