// One invocation gives an element's pinned nodes the forces of one of its points, between two steps.
#version 450
#include "law.glsl"
#include <passflow/each.glsl>
#include "../loads/reactions.glsl"
#include "deformation.glsl"
#include "viscosity.glsl"

readonly buffer Velocities { vec4 velocities[]; };

uint vertex_of(uint index, uint node) {
#ifdef QUADRATIC
    if (node >= 4) return tets[index].midpoints[node - 4];
#endif
    return tets[index].corners[node];
}

mat3 stress_in(uint index, Tet tet) {
    mat3 f = deformation_of(tet), growth = -strain_change(f, -clock.step * GRADIENT(tet, velocities));
    return stress_under(law_at(index), f) + f * viscous_stress(growth, tet.lame_mu, tet.lame_lambda);
}

void each(uint index) {
    bool is_held = false;
    for (uint node = 0; node < NODES; node++) is_held = is_held || passflow_is_pinned(vertex_of(index, node));
    if (!is_held) return;
    Tet tet = tets[index];
    vec3 forces[NODES] = spread(-tet.volume * stress_in(index, tet) * shape_gradients(tet), POINT_OF(tet));
    for (uint node = 0; node < NODES; node++) {
        if (passflow_is_pinned(vertex_of(index, node))) passflow_react(vertex_of(index, node), forces[node]);
    }
}
