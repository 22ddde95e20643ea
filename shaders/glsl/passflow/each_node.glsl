// The `main` of a kernel for `GridSums::update`: define `each_node`.
#ifndef PASSFLOW_EACH_NODE_GLSL
#define PASSFLOW_EACH_NODE_GLSL
#include <passflow/each.glsl>
#include "../sparse_grid/layout.glsl"

// Returns the new velocity of a node that has some `mass`, which is in the unit of the particles' own. The `velocity`
// has their changes in it.
vec3 each_node(vec3 position, float mass, vec3 velocity);

readonly buffer PassflowNodeTiles { uint passflow_node_tiles[]; };
readonly buffer PassflowBounds { vec4 passflow_bounds; };
// Sums at first, and then the bits of the velocity before the step and after it.
buffer PassflowMomenta { ivec4 passflow_momenta[]; };
buffer PassflowImpulses { ivec4 passflow_impulses[]; };

void each(uint index) {
    vec4 sums = passflow_momenta[index];
    vec3 before = vec3(0), after = vec3(0);
    if (sums.w > 0) {
        ivec3 node = passflow_node_at(passflow_node_tiles[index / PASSFLOW_TILE_NODES], index);
        before = sums.xyz / sums.w * passflow_bounds.y;
        after = before + passflow_impulses[index].xyz / sums.w * passflow_bounds.z;
        after = each_node(sparse_grid.origin + sparse_grid.cell_size * node, sums.w / PASSFLOW_SUM_UNIT * passflow_bounds.x, after);
    }
    passflow_momenta[index].xyz = floatBitsToInt(before), passflow_impulses[index].xyz = floatBitsToInt(after);
}

#endif
