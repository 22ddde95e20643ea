// One invocation takes a particle's velocity and its gradient from the grid, and moves it.
//
// APIC alone would drop in each step what the grid cannot resolve, and thousands of steps a second make that a strong
// viscosity. So a particle keeps that part for a while, as in the affine FLIP of Fei and others (2021).
#include <passflow/clock.glsl>
#include <passflow/each.glsl>
#include <passflow/grid_to_particle.glsl>

uniform Domain { vec4 corners[2]; } domain;
readonly buffer Wholes { vec4 wholes[]; };
buffer Positions { vec4 positions[]; };
// What the positions have rounded away of their short steps.
buffer Residues { vec4 residues[]; };
writeonly buffer Velocities { vec4 velocities[]; };
writeonly buffer Subgrid { vec4 subgrid[]; };
writeonly buffer Gradients { mat3x4 gradients[]; };
// In s.
layout(push_constant) uniform Constants { float memory; };

void each(uint particle) {
    vec3 position = positions[particle].xyz;
    GridSample grid = grid_to_particle(position);
    precise vec3 shift = clock.step * grid.velocity + residues[particle].xyz, next = position + shift, residue = shift - (next - position);
    positions[particle].xyz = clamp(next, domain.corners[0].xyz, domain.corners[1].xyz), residues[particle].xyz = residue;
    velocities[particle].xyz = grid.velocity, gradients[particle] = mat3x4(grid.gradient);
    subgrid[particle].xyz = (wholes[particle].xyz - grid.before) * exp(-clock.step / memory);
}
