// One workgroup sums the two energies of a block of bodies, their manifolds, and those that overlap.
#version 450
#include <passflow/quaternion.glsl>
#include "../ops/reduce.glsl"
#include "geometry.glsl"
#include "group.glsl"
#ifdef JOINTS
#include "joints/joint.glsl"
#endif

uniform Timing { vec3 gravity; float frame_time; } timing;
readonly buffer GeometryOf { uint geometry_of[]; };
readonly buffer Positions { vec4 positions[]; };
readonly buffer Rotations { vec4 rotations[]; };
readonly buffer Velocities { vec4 velocities[]; };
readonly buffer Spins { vec4 spins[]; };

#ifdef JOINTS
readonly buffer LinkOf { uint links_of[]; };
readonly buffer States { JointState states[]; };

// That of a link's own joint, and of the closures whose second side it is.
float spring_energy(uint body) {
    uint link = link_numbered(links_of[body]);
    if (link == NONE) return 0;
    float energy = states[link].energy;
    uvec2 closures = articulations[joints[link].articulation].closures;
    for (uint at = closures.x; at < closures.y; at++) energy += joints[at].sides.y == body ? states[at].energy : 0;
    return energy;
}
#endif

vec4 term(uint i) {
    uint body = first + i;
    Geometry geometry = geometries[geometry_of[body]];
    vec3 velocity = velocities[body].xyz, spin = spins[body].xyz;
    mat3 inertia = inertia_of(geometry, quaternion_to_matrix(rotations[body]));
    float kinetic = (geometry.mass * dot(velocity, velocity) + dot(spin, inertia * spin)) / 2;
    float potential = -geometry.mass * dot(timing.gravity, positions[body].xyz);
#ifdef JOINTS
    potential += spring_energy(body);
#endif
    return vec4(kinetic, potential, starts[body + 1] - starts[body], overlap_of(body).y > 0.01);
}
