// One invocation adds a particle to the list of those that lie among the same eight cell centres.
#version 450
#include <passflow/each.glsl>
#include <passflow/mac_grid.glsl>

readonly buffer Positions { vec4 positions[]; };
// A list is kept at the slot of its first cell. A link is a particle's number plus one, or zero.
buffer Heads { uint heads[]; };
writeonly buffer Links { uint links[]; };

void each(uint i) {
    links[i] = atomicExchange(heads[centre_stencil(grid_place(positions[i].xyz)).low.x], i + 1);
}
