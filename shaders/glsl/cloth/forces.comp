// One invocation finds the forces on a triangle's corners, for an explicit step.
#version 450
#include <passflow/each.glsl>
#include "corner_forces.glsl"

readonly buffer Velocities { vec4 velocities[]; };

void each(uint index) {
    Triangle triangle = triangles[index];
    Modes modes = modes_of(triangle);
    mat2x3 start = SIDES(triangle, positions), moved = SIDES(triangle, displacement);
    mat2x3 f = deformation_of(triangle, start);
    vec3 strain = strain_of(f) + strain_change(f, deformation_of(triangle, moved));
    // The velocities belong to the middle of the last step, and there a rotation has no rate.
    vec3 growth = -strain_change(f, deformation_of(triangle, SIDES(triangle, velocities)) * -clock.step);
    store_forces(index, triangle, start + moved, modes.measures * respond(modes, strain, growth, clock.step).stress);
}
