// One invocation brings a particle's tile into use, and the seven after it, whose nodes its cells may reach.
#version 450
#include <passflow/each.glsl>
#include "layout.glsl"

readonly buffer Positions { vec4 positions[]; };
// As in `stencil.glsl`, and zero at first.
buffer Table { uvec2 table[]; };
// Each of the two lists of tiles in use comes with its length, which counts their cells or their nodes.
buffer CellCount { uint cell_count; };
buffer NodeCount { uint node_count; };
writeonly buffer CellTiles { uint cell_tiles[]; };
writeonly buffer NodeTiles { uint node_tiles[]; };
writeonly buffer Heads { uvec4 heads[]; };

void each(uint particle) {
    ivec3 tile = spline_at(positions[particle].xyz).first >> 2;
    uint own = passflow_tile_index(tile);
    if (table[own].x != 0 || atomicCompSwap(table[own].x, 0, 1) != 0) return;
    uint start = atomicAdd(cell_count, PASSFLOW_TILE_NODES);
    if (start / PASSFLOW_TILE_NODES < cell_tiles.length()) {
        atomicAdd(table[own].x, start);
        cell_tiles[start / PASSFLOW_TILE_NODES] = passflow_packed(tile);
        for (uint at = 0; at < PASSFLOW_TILE_NODES / 4; at++) heads[start / 4 + at] = uvec4(0);
    }
    for (int corner = 0; corner < 8; corner++) {
        ivec3 near = tile + (ivec3(corner) >> ivec3(0, 1, 2) & 1);
        uint index = passflow_tile_index(near);
        if (atomicCompSwap(table[index].y, 0, 1) != 0) continue;
        start = atomicAdd(node_count, PASSFLOW_TILE_NODES);
        if (start / PASSFLOW_TILE_NODES < node_tiles.length()) {
            atomicAdd(table[index].y, start);
            node_tiles[start / PASSFLOW_TILE_NODES] = passflow_packed(near);
        }
    }
}
