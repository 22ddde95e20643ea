// One invocation finds the net flow into a cell of liquid, that of moving solids included.
#version 450
#include <passflow/each_slot.glsl>
#include "surface.glsl"
#include "walls.glsl"

readonly buffer Velocities { vec4 velocities[]; };
readonly buffer SolidFlow { vec4 solid_flow[]; };
writeonly buffer Inflow { float inflow[]; };

void each(ivec3 cell, uint slot) {
    if (!has_unknown(cell)) return;
    float total = 0, opening = 0;
    if (is_liquid(slot)) {
        for (int face = 0; face < 6; face++) {
            int axis = face / 2, side = face % 2;
            ivec3 owner = cell + side * AXES[axis];
            uint at = grid_slot(owner);
            float open = openings[at][axis], solid = within_walls(owner)[axis] - open;
            total += (1 - 2 * side) * (open * velocities[at][axis] + solid * solid_flow[at][axis]);
            opening += open;
        }
    }
    inflow[unknown_of(cell, fine_blocks())] = opening > 0 ? total : 0;
}
