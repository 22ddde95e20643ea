// One invocation writes a cell's row of the matrix, from the weights of its faces.
#version 450
#include "each_cell.glsl"

readonly buffer Weights { vec4 weights[]; };
writeonly buffer Couplings { float couplings[]; };

// A cell counts only if something holds it to zero, so one that is only coupled gets this share of its weights.
const float TRACE = 1e-12;

// Of the face on the low side of a `cell`.
float weight(ivec3 cell, int axis) {
    return has_cell(cell) && cell[axis] > 0 ? weights[cell_index(cell)][axis] : 0;
}

void each(ivec3 cell, uint unknown) {
    vec3 low = vec3(0), high = vec3(0);
    float ground = 0;
    if (has_cell(cell)) {
        low = vec3(weight(cell, 0), weight(cell, 1), weight(cell, 2));
        high = vec3(weight(cell + ivec3(1, 0, 0), 0), weight(cell + ivec3(0, 1, 0), 1), weight(cell + ivec3(0, 0, 1), 2));
        ground = max(weights[cell_index(cell)].w, TRACE * dot(low + high, vec3(1)));
    }
    SET_ROW(couplings, cell, unknown, ground, low, high)
}
