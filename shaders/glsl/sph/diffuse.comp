// One invocation finds a particle's row of the implicit step of viscosity, for its change of acceleration.
// With `STARTS` that is the force and the diagonal. Without, it is the matrix's product with `x`.
#version 450
#include <passflow/sph.glsl>
#include "../stepping/clock.glsl"
#include "shear.glsl"

readonly buffer ClockBlock { Clock clock; };
// By index: with `STARTS`, the accelerations so far.
readonly buffer X { vec4 x[]; };
buffer Result { vec4 result[]; };
#ifdef STARTS
readonly buffer Motions { vec4 motions[]; };
buffer Diagonal { vec4 diagonal[]; };
#endif
// The kinematic viscosity over the spacing squared.
layout(push_constant) uniform Constants { float diffusion; };

vec3 velocity_at(uint place) {
    uint index = grid_points[place].index;
    vec3 kick = index < space.capacity ? clock.kick * x[index].xyz : vec3(0);
#ifdef STARTS
    return motions[place].xyz + kick;
#else
    return kick;
#endif
}

vec3 own;
vec2 phase;
vec4 sum = vec4(0);

void meet(Neighbour other) {
    sum += shear_weight(phase, other) * vec4(sticking(other, velocity_at(other.place)) - own, 1);
}

// Weighting a row by its particle's volume makes the matrix symmetric.
void each_particle(uint index, uint place) {
    own = velocity_at(place), phase = phase_of(index);
    meet_neighbours(index, place);
#ifdef STARTS
    result[index].xyz = samples[place].w * diffusion * sum.xyz;
    diagonal[index].xyz = vec3(samples[place].w * (1 + diffusion * clock.kick * sum.w));
#else
    result[index].xyz = samples[place].w * (x[index].xyz - diffusion * sum.xyz);
#endif
}
