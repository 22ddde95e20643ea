// One invocation adds a particle's velocity to the corners of its cell, if the mesh may pass near it.
#version 450
#include <passflow/each.glsl>
#include "voxels.glsl"

readonly buffer Positions { vec4 positions[]; };
readonly buffer Velocities { vec4 velocities[]; };
readonly buffer IsExposed { uint is_exposed[]; };
readonly buffer TopSpeed { float top_speed; };
// With the weights in w.
buffer Momenta { ivec4 momenta[]; };

void carry(uint slot, float weight, vec3 velocity) {
    ivec4 sums = ivec4(to_fixed(weight * velocity, momentum_range(top_speed)), to_fixed(weight, FIELD_RANGE));
    for (int k = 0; k < 4; k++) atomicAdd(momenta[slot][k], sums[k]);
}

void each(uint i) {
    vec3 place = grid_place(positions[i].xyz), velocity = velocities[i].xyz;
    if (is_exposed[i] == 0 && all(greaterThan(cells_to_walls(place), vec3(0.7)))) return;
    Stencil stencil = corner_stencil(place);
    mat2x4 weights = stencil_weights(stencil);
    for (int k = 0; k < 4; k++) carry(stencil.low[k], weights[0][k], velocity), carry(stencil.high[k], weights[1][k], velocity);
}
