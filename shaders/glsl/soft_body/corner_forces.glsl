// The `each` of a kernel in which one invocation turns an element's stresses into forces. Define `stress_at`.
#include <passflow/each.glsl>
#include "node_forces.glsl"
#include "tet.glsl"

readonly buffer Positions { vec4 positions[]; };
readonly buffer Displacement { vec4 displacement[]; };

// The first Piola-Kirchhoff stress at the deformation `start` + `moved`. That comes in two parts, since adding a
// small displacement to a position would round it away.
mat3 stress_at(uint index, Tet tet, mat3 start, mat3 moved);

void each(uint element) {
    clear_forces();
    for (uint point = 0; point < POINTS; point++) {
        uint index = POINTS * element + point;
        Tet tet = tets[index];
        mat3 stress = stress_at(index, tet, GRADIENT(tet, positions), GRADIENT(tet, displacement));
        add_forces(POINT_OF(tet), -tet.volume * stress * shape_gradients(tet));
    }
    store_forces(element);
}
