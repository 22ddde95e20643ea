// One invocation lists a particle's neighbours.
#version 450
#include "../liquid/sides.glsl"
#include "search.glsl"

// By index. Empty if no collider is thin.
readonly buffer Sides { vec4 sides[]; };
writeonly buffer Lists { uint lists[]; };

uint row, count = 0;

void passflow_found(uint entry) {
    // The ghosts of a thin collider's far side would only overfill the list.
    if (sides.length() > 0 && entry >= SOLID) {
        uint place = entry & PLACE_MASK;
        vec3 offset = mirror_of(walls_of(entry)) * (search_centre - image_of(samples[place].xyz, walls_of(entry)));
        if (!is_in_front(sides[grid_points[place].index], space.spacing * offset, 0)) return;
    }
    if (++count < ROW) lists[row + count] = entry;
}

void each_particle(uint index, uint place) {
    row = index * ROW;
    search(place);
    lists[row] = count;
}
