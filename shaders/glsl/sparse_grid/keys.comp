// One invocation gives a particle the key that sorts it by tile, and then by cell.
#version 450
#include <passflow/each.glsl>
#include "layout.glsl"

readonly buffer Positions { vec4 positions[]; };
writeonly buffer Keys { uint keys[]; };
writeonly buffer Indices { uint indices[]; };

void each(uint particle) {
    ivec3 cell = spline_at(positions[particle].xyz).first;
    keys[particle] = PASSFLOW_TILE_NODES * passflow_tile_index(cell >> 2) + passflow_within_tile(cell);
    indices[particle] = particle;
}
