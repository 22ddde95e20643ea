// One invocation puts a body back as it started, if its copy is to be reset.
#version 450
#include <passflow/each.glsl>
#include "body.glsl"
#include "lists.glsl"
#include "copies.glsl"

// For each copy.
readonly buffer AreChosen { uint are_chosen[]; };
// Each body's position, rotation, velocity and spin.
readonly buffer Origins { mat4 origins[]; };
buffer Positions { vec4 positions[]; };
buffer Rotations { vec4 rotations[]; };
buffer Velocities { vec4 velocities[]; };
buffer Spins { vec4 spins[]; };
buffer Heights { uint heights[]; };
buffer VelocityResiduals { Motion velocity_residuals[]; };
buffer Losses { float losses[]; };
buffer Rests { vec4 rests[][3]; };
buffer Manifolds { Manifold manifolds[]; };

void each(uint body) {
    if (are_chosen[copy_of(body)] == 0) return;
    mat4 origin = origins[body];
    positions[body] = origin[0], rotations[body] = origin[1], velocities[body] = origin[2], spins[body] = origin[3];
    heights[body] = 0, losses[body] = 0, velocity_residuals[body] = STILL, rests[body] = vec4[3](vec4(0), vec4(0), vec4(0));
    for (uint at = starts[body]; at < starts[body + 1]; at++) {
        uint index = entries[at].manifold;
        // With no normal and no colour, it has nothing to hand on.
        if (manifolds[index].body == body) manifolds[index].normal = vec3(0), manifolds[index].colour = NONE, manifolds[index].count = 0;
    }
}
