// One invocation finds the forces with which an element resists x, to first order. This goes through the strain,
// which a turn leaves at zero. The assembled matrix's rounding resists one more than a thin plate resists bending.
#version 450
#include <passflow/each.glsl>
#include <passflow/matrix3.glsl>
#include <passflow/quaternion.glsl>
#include "node_forces.glsl"
#include "stiffness.glsl"
#include "tet.glsl"

readonly buffer Stiffnesses { Stiffness stiffnesses[]; };
#ifdef ANISOTROPIC
readonly buffer Anisotropies { mat3x4 anisotropies[]; };
#endif
readonly buffer X { vec4 x[]; };

void each(uint element) {
    Tet tet = tets[POINTS * element];
    vec3 at_nodes[NODES] = AT_NODES(tet, x);
    clear_forces();
    for (uint point = 0; point < POINTS; point++) {
        Stiffness it = stiffnesses[POINTS * element + point];
        vec4 a = it.stretch_diagonal_and_straight_x, b = it.stretch_off_and_straight_y, c = it.crossed_and_straight_z;
        mat3 u = quaternion_to_matrix(it.rotation), g = mat3(it.gradients[1].xyz, it.gradients[2].xyz, it.gradients[3].xyz);
        mat3 change = transpose(u) * (tangents(at_nodes, point_of(it.gradients)) * transpose(g));
        mat3 stress = diagonal_matrix(symmetric_matrix(a.xyz, b.xyz) * diagonal_of(change))
                    + matrixCompMult(symmetric_matrix(vec3(0), c.xyz), transpose(change))
                    + matrixCompMult(symmetric_matrix(vec3(0), vec3(a.w, b.w, c.w)), change);
#ifdef ANISOTROPIC
        stress += anisotropic_stress(Anisotropy(anisotropies[POINTS * element + point]), change);
#endif
        add_forces(point_of(it.gradients), -(u * stress) * g);
    }
    store_forces(element);
}
