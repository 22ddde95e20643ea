// One invocation puts a particle on its cell's list and raises the bounds to its own. It also clears its share of the nodes.
#version 450
#include <passflow/each.glsl>
#include "stencil.glsl"

readonly buffer Positions { vec4 positions[]; };
readonly buffer Velocities { vec4 velocities[]; };
readonly buffer Gradients { mat3x4 gradients[]; };
#ifdef CHANGES
readonly buffer Changes { vec4 changes[]; };
readonly buffer ChangeGradients { mat3x4 change_gradients[]; };
#endif
readonly buffer NodeCount { uint node_count; };
// A list holds each particle's index plus one, and ends with zero.
buffer Heads { uint heads[]; };
writeonly buffer Links { uint links[]; };
writeonly buffer Momenta { ivec4 momenta[]; };
writeonly buffer Impulses { ivec4 impulses[]; };
// The bits of the greatest mass, and of the most that a particle gives a node of each of those two, in m/s.
buffer Bounds { uvec4 bounds; };
buffer TopSpeed { uint top_speed; };

#define RAISE_TO(bits, value) if (floatBitsToUint(value) > bits) atomicMax(bits, floatBitsToUint(value))

float bound_of(vec4 value, mat3x4 gradient) {
    vec3 most = abs(value.xyz) + 1.5 * sparse_grid.cell_size * (abs(gradient[0].xyz) + abs(gradient[1].xyz) + abs(gradient[2].xyz));
    return max(max(most.x, most.y), max(most.z, 1e-20));
}

void each(uint particle) {
    vec4 position = positions[particle], velocity = velocities[particle];
    ivec3 cell = spline_at(position.xyz).first;
    uint list = passflow_tile_table[passflow_tile_index(cell >> 2)].x - 1 + passflow_within_tile(cell);
    links[particle] = atomicExchange(heads[list], particle + 1);

    float most = bound_of(velocity, gradients[particle]);
    RAISE_TO(bounds.x, position.w);
    RAISE_TO(bounds.y, most);
    RAISE_TO(top_speed, length(velocity.xyz));
#ifdef CHANGES
    most = bound_of(changes[particle], change_gradients[particle]);
    RAISE_TO(bounds.z, most);
#endif
    for (uint at = particle, end = min(node_count, momenta.length()); at < end; at += pass_count()) {
        momenta[at] = ivec4(0), impulses[at] = ivec4(0);
    }
}
