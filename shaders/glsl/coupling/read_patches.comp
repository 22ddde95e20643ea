// One invocation makes the mover of a patch, and sets its vertices.
#version 450
#include <passflow/each.glsl>
#include "mover.glsl"
#include "patches.glsl"

readonly buffer FreeMasses { float free_masses[]; };
readonly buffer Positions { vec4 positions[]; };
readonly buffer Velocities { vec4 velocities[]; };
buffer Movers { Mover movers[]; };
buffer Vertices { MoverVertex vertices[]; };

void each(uint i) {
    uint first = starts[i], end = starts[i + 1];
    vec3 origin = positions[members[first].vertex].xyz, velocity = vec3(0);
    float mass = 0;
    for (uint at = first; at < end; at++) {
        velocity += members[at].share * velocities[members[at].vertex].xyz, mass += free_masses[members[at].vertex];
    }
    for (uint at = first; at < end; at++) {
        uint vertex = members[at].vertex;
        vertices[first_vertex + at] = MoverVertex(positions[vertex].xyz - origin, first_mover + i, velocities[vertex].xyz - velocity);
    }
    Body body = Body(origin, mass > 0 ? 1 / mass : 0, vec4(0, 0, 0, 1), vec3(0), solid, vec3(0), 0);
    movers[first_mover + i] = Mover(body, Motion(velocity, vec3(0)), mass, 0, 0, 0);
}
