// One invocation pushes a solid where no cut reaches it.
#version 450
#include "probe.glsl"
#include "../liquid/gap_pressure.glsl"
#include "faces.glsl"

// In cells. A surface that lies between two cells may be in the cut of either.
const float DOUBT = 0.01;

bool is_cut(vec3 place) {
    ivec3 cell = ivec3(floor(place));
    uint slot = grid_slot(cell);
    return grid_has(cell) && is_liquid(slot) && openings[slot].xyz + ACROSS(openings, cell, 1) != vec3(0);
}

bool is_wet(vec3 point, vec3 normal) {
    return is_cut(grid_place(point) + DOUBT * normal) || is_cut(grid_place(point) - DOUBT * normal);
}
