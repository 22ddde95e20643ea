// One invocation lists a particle's neighbours.
#version 450
#include "search.glsl"

writeonly buffer Lists { uint lists[]; };

uint row, count = 0;

void passflow_found(uint entry) {
    if (++count < ROW) lists[row + count] = entry;
}

void each_particle(uint index, uint place) {
    row = index * ROW;
    search(place);
    lists[row] = count;
}
