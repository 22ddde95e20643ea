// One workgroup sums the volume of a block of particles, and their two energies over the density.
#version 450
#include "../ops/reduce.glsl"

uniform Timing { vec3 gravity; float frame_time; } timing;
readonly buffer Positions { vec4 positions[]; };
readonly buffer Velocities { vec4 velocities[]; };
readonly buffer Count { uint count; };

vec4 term(uint i) {
    if (i >= count) return vec4(0);
    vec3 velocity = velocities[i].xyz;
    return positions[i].w * vec4(1, dot(velocity, velocity) / 2, -dot(timing.gravity, positions[i].xyz), 0);
}
