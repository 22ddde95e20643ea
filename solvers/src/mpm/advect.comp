// One invocation takes a particle's velocity and its gradient from the grid, and moves it.
#include <passflow/clock.glsl>
#include <passflow/each.glsl>
#include <passflow/grid_to_particle.glsl>

uniform Domain { vec4 corners[2]; } domain;
buffer Positions { vec4 positions[]; };
// What the positions have rounded away of their short steps.
buffer Residues { vec4 residues[]; };
writeonly buffer Velocities { vec4 velocities[]; };
writeonly buffer Gradients { mat3x4 gradients[]; };

void each(uint particle) {
    vec3 position = positions[particle].xyz, velocity;
    mat3 gradient;
    grid_to_particle(position, velocity, gradient);
    precise vec3 shift = clock.step * velocity + residues[particle].xyz, next = position + shift, residue = shift - (next - position);
    positions[particle].xyz = clamp(next, domain.corners[0].xyz, domain.corners[1].xyz), residues[particle].xyz = residue;
    velocities[particle].xyz = velocity, gradients[particle] = mat3x4(gradient);
}
