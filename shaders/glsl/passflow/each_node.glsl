// The `main` of a kernel for `GridSums::update`: define `each_node`.
#ifndef PASSFLOW_EACH_NODE_GLSL
#define PASSFLOW_EACH_NODE_GLSL
#include <passflow/each.glsl>
#include "../sparse_grid/layout.glsl"

// Returns the new velocity of a node that has some `mass`, which is in the unit of the particles' own.
vec3 each_node(vec3 position, float mass, vec3 velocity);

readonly buffer PassflowNodeTiles { uint passflow_node_tiles[]; };
readonly buffer PassflowBounds { float heaviest; float fastest; } passflow_bounds;
// Sums before, and the bits of a velocity after.
buffer PassflowNodes { ivec4 passflow_nodes[]; };

void each(uint index) {
    vec4 sums = passflow_nodes[index];
    vec3 velocity = vec3(0);
    if (sums.w > 0) {
        ivec3 node = passflow_node_at(passflow_node_tiles[index / PASSFLOW_TILE_NODES], index);
        float mass = sums.w / PASSFLOW_SUM_UNIT * passflow_bounds.heaviest;
        velocity = each_node(sparse_grid.origin + sparse_grid.cell_size * node, mass, sums.xyz / sums.w * passflow_bounds.fastest);
    }
    passflow_nodes[index].xyz = floatBitsToInt(velocity);
}

#endif
