// What the kernels that turn a tet's stress into forces share.
#include "tet.glsl"

readonly buffer Positions { vec4 positions[]; };
readonly buffer Displacement { vec4 displacement[]; };
writeonly buffer CornerForces { vec4 corner_forces[]; };

// In two parts, since adding a small displacement to a position would round it away.
mat3 deformation_of(Tet tet) {
    return GRADIENT(tet, positions) + GRADIENT(tet, displacement);
}

// `stress` is the first Piola-Kirchhoff one.
void store_forces(uint index, Tet tet, mat3 stress) {
    mat3 forces = -tet.volume * stress * shape_gradients(tet);
    corner_forces[4 * index] = vec4(-(forces[0] + forces[1] + forces[2]), 0);
    for (uint corner = 0; corner < 3; corner++) {
        corner_forces[4 * index + corner + 1] = vec4(forces[corner], 0);
    }
}
