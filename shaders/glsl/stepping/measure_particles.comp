// One workgroup sums the kinetic and potential energy of a block of particles.
#version 450
#include "../ops/reduce.glsl"

uniform Timing { vec3 gravity; float frame_time; } timing;
readonly buffer Masses { float masses[]; };
readonly buffer Positions { vec4 positions[]; };
readonly buffer Velocities { vec4 velocities[]; };

vec4 term(uint i) {
    vec3 velocity = velocities[i].xyz;
    return masses[i] * vec4(dot(velocity, velocity) / 2, -dot(timing.gravity, positions[i].xyz), 0, 0);
}
