// One invocation fixes a cell that is beside the surface, and puts any other at the band's edge.
#version 450
#include <passflow/each_slot.glsl>

readonly buffer Distances { float distances[]; };
writeonly buffer Magnitudes { float magnitudes[]; };
layout(push_constant) uniform Constants { float band; };

bool is_inside(ivec3 cell) {
    return distances[grid_slot(min(cell, grid.cells - 1))] < 0;
}

void each(ivec3 cell, uint slot) {
    float own = distances[slot];
    bool is_beside = false;
    for (int axis = 0; axis < 3; axis++) {
        bool below = is_inside(cell - AXES[axis]), above = is_inside(cell + AXES[axis]);
        is_beside = is_beside || below != own < 0 || above != own < 0;
    }
    magnitudes[slot] = is_beside && grid_has(cell) ? -max(abs(own), 1e-6) : band;
}
