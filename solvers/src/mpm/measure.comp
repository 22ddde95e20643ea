// One invocation finds a particle's shares of the totals, and its fields.
#include <passflow/each.glsl>
#include <passflow/environment.glsl>

readonly buffer Positions { vec4 positions[]; };
readonly buffer Velocities { vec4 velocities[]; };
readonly buffer Deformations { Deformation deformations[]; };
// Its kinetic, potential and elastic energy, and its volume.
writeonly buffer Energies { vec4 energies[]; };
// Its momentum and its mass.
writeonly buffer Momenta { vec4 momenta[]; };
writeonly buffer Speeds { float speeds[]; };
// Its pressure, its von Mises stress and its state.
writeonly buffer Fields { vec4 fields[]; };

void each(uint particle) {
    Deformation it = deformations[particle];
    mat3 change = change_of(it);
    Material m = material_of(mu, lambda);
    float state = it.columns[0].w, growth = exp(clamp(it.columns[1].w, -10, 10)), modulus;
    mat3 cauchy = respond(change, state, m, vec3(0), modulus) / growth, deviator = cauchy - mat3(trace(cauchy) / 3);
    vec3 position = positions[particle].xyz, velocity = velocities[particle].xyz;
    float volume = positions[particle].w, mass = density * volume, elastic = volume * energy_of(mat3(1) + change, m);
    energies[particle] = vec4(mass / 2 * dot(velocity, velocity), -mass * dot(environment.gravity, position), elastic, volume * growth);
    momenta[particle] = mass * vec4(velocity, 1), speeds[particle] = length(velocity);
    fields[particle] = vec4(-trace(cauchy) / 3, sqrt(1.5 * double_dot(deviator, deviator)), state, 0);
}
