// One invocation moves a cell's value from a user's order to that of the blocks, or with `BACK` the other way.
#version 450
#include "each_cell.glsl"

readonly buffer From { float from[]; };
writeonly buffer To { float to[]; };
#ifndef BACK
readonly buffer Couplings { float couplings[]; };
#endif

void each(ivec3 cell, uint unknown) {
#ifdef BACK
    if (has_cell(cell)) to[cell_index(cell)] = from[unknown];
#else
    to[unknown] = couplings[coupling_of(unknown, GROUND)] != 0 ? from[cell_index(cell)] : 0;
#endif
}
