// One invocation moves a vertex through a short step under its forces, with nothing to hold it.
// Its inverse mass goes in `w`.
#version 450
#include <passflow/each.glsl>
#include "../linear/block.glsl"
#include "coast.glsl"

// Zero for a pinned vertex.
readonly buffer FreeMasses { float free_masses[]; };
readonly buffer Velocities { vec4 velocities[]; };
readonly buffer Residues { vec4 residues[]; };
readonly buffer Forces { vec4 forces[]; };
#ifdef SPRINGS
readonly buffer Springs { float springs[]; };
#endif
writeonly buffer Displacement { vec4 displacement[]; };
layout(push_constant) uniform Constants { float damping; };

void each(uint vertex) {
    float h = clock.step, mass = free_masses[vertex], factor = drag_factor(damping * h);
    float inverse_mass = pivot_inverse(mass * factor);
    vec3 velocity = velocities[vertex].xyz, force = forces[vertex].xyz - velocity * (mass * damping);
#ifdef SPRINGS
    mat3 spring = LOAD_BLOCK(springs, vertex);
    force = pseudo_inverse(mat3(1) + spring * (h * h * inverse_mass)) * (force - spring * velocity * h);
#endif
    precise vec3 moved = coast(residues[vertex].xyz, velocity) + force * (h * h * inverse_mass);
    displacement[vertex] = vec4(moved, inverse_mass);
}
