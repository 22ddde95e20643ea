// One invocation finds the net flow into a cell of liquid, that of moving solids included.
#version 450
#include <passflow/each_slot.glsl>
#include "faces.glsl"
#include "surface.glsl"

readonly buffer Velocities { vec4 velocities[]; };
readonly buffer SolidFlow { vec4 solid_flow[]; };
writeonly buffer Inflow { float inflow[]; };

void each(ivec3 cell, uint slot) {
    if (!has_unknown(cell)) return;
    float total = 0;
    if (is_liquid(slot)) {
        vec3 low = openings[slot].xyz, high = ACROSS(openings, cell, 1);
        float flow = dot(low, velocities[slot].xyz) - dot(high, ACROSS(velocities, cell, 1));
        total = low + high == vec3(0) ? 0 : flow + solid_flow[slot].w;
    }
    inflow[unknown_of(cell, fine_blocks())] = total;
}
