// One invocation puts a particle on its cell's list and raises the bounds to its own. It also clears its share of the nodes.
#version 450
#include <passflow/each.glsl>
#include "stencil.glsl"

readonly buffer Positions { vec4 positions[]; };
readonly buffer Velocities { vec4 velocities[]; };
readonly buffer Affine { mat3x4 affine[]; };
readonly buffer NodeCount { uint node_count; };
// A list holds each particle's index plus one, and ends with zero.
buffer Heads { uint heads[]; };
writeonly buffer Links { uint links[]; };
writeonly buffer Nodes { ivec4 nodes[]; };
// The bits of the greatest mass, and of the most that a particle gives a node along an axis, in m/s.
buffer Bounds { uvec2 bounds; };
buffer TopSpeed { uint top_speed; };

#define RAISE_TO(bits, value) if (floatBitsToUint(value) > bits) atomicMax(bits, floatBitsToUint(value))

void each(uint particle) {
    vec4 position = positions[particle];
    ivec3 cell = spline_at(position.xyz).first;
    uint list = passflow_tile_table[passflow_tile_index(cell >> 2)].x - 1 + passflow_within_tile(cell);
    links[particle] = atomicExchange(heads[list], particle + 1);

    vec3 velocity = velocities[particle].xyz;
    mat3 slopes = mat3(affine[particle]);
    vec3 most = abs(velocity) + 1.5 * sparse_grid.cell_size * (abs(slopes[0]) + abs(slopes[1]) + abs(slopes[2]));
    RAISE_TO(bounds.x, position.w);
    RAISE_TO(bounds.y, max(max(most.x, most.y), max(most.z, 1e-20)));
    RAISE_TO(top_speed, length(velocity));
    for (uint at = particle, end = min(node_count, nodes.length()); at < end; at += pass_count()) nodes[at] = ivec4(0);
}
