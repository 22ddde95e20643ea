// One invocation deforms a particle by its last step, and finds what it gives the grid.
#include <passflow/clock.glsl>
#include <passflow/each.glsl>

buffer Deformations { Deformation deformations[]; };
readonly buffer Velocities { vec4 velocities[]; };
readonly buffer Subgrid { vec4 subgrid[]; };
readonly buffer Gradients { mat3x4 gradients[]; };
writeonly buffer Wholes { vec4 wholes[]; };
// The gradient of the change of velocity that its stress makes around it.
writeonly buffer Pushes { mat3x4 pushes[]; };
// The bits of the greatest modulus of a wave, in Pa.
buffer Stiffest { uint stiffest; };

void each(uint particle) {
    Deformation it = deformations[particle];
    mat3 gradient = mat3(gradients[particle]), flow = (2 * clock.kick - clock.step) * gradient, change = change_of(it);
    change += flow + flow * change;
    Material m = material_of(mu, lambda);
    m.time_step = max(2 * clock.kick - clock.step, m.time_step);
    float state = it.columns[0].w, modulus;
    // Neighbours try different axes, and so find the stiffest between them.
    mat3 kirchhoff = respond(change, state, m, vec3(equal(uvec3(particle % 3), uvec3(0, 1, 2))), modulus);
    float growth = it.columns[1].w + trace(flow) - trace(flow * flow) / 2;
    deformations[particle] = Deformation(vec4[](vec4(change[0], state), vec4(change[1], growth), vec4(change[2], 0)));
    wholes[particle] = velocities[particle] + subgrid[particle];
    pushes[particle] = mat3x4(-4 * clock.kick / (density * cell_size * cell_size) * kirchhoff);
    // Tension speeds a wave up too.
    uint bits = floatBitsToUint(max(modulus, m.lambda + 2 * m.mu) + sqrt(double_dot(kirchhoff, kirchhoff)));
    if (bits > stiffest) atomicMax(stiffest, bits);
}
