// One invocation finds which of a slot's stresses the liquid bears, after Batty and Bridson (2008):
// those whose faces all lie in liquid or on solids. It also puts the solids' velocities on the latter.
#version 450
#include <passflow/each_slot.glsl>
#include "../stepping/clock.glsl"
#include "faces.glsl"
#include "surface.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Velocities { vec4 velocities[]; };
readonly buffer SolidFlow { vec4 solid_flow[]; };
// For the shear about each axis, on the slot's edges, and for the stretch of its cell.
writeonly buffer Weights { vec4 weights[]; };
writeonly buffer Start { vec4 start[]; };
// Kinematic, in m²/s.
layout(push_constant) uniform Constants { float viscosity; };

// Whether a face is closed, and whether it is in liquid.
vec2 state_of(ivec3 cell, int axis) {
    if (any(lessThan(cell, ivec3(0)))) return vec2(1, 0);
    uint slot = grid_slot(cell);
    return vec2(openings[slot][axis] == 0, known_of(velocities[slot])[axis]);
}

float shear_weight(ivec3 cell, int a, int b) {
    vec2 counts = state_of(cell, a) + state_of(cell - AXES[b], a) + state_of(cell, b) + state_of(cell - AXES[a], b);
    // On a solid's side, the velocity falls to the solid's within half a cell.
    return counts.x + counts.y < 4 ? 0 : counts.x == 3 ? 2 : 1;
}

// A face within a coupled solid is neither, so the liquid slips along those.
float stretch_weight(ivec3 cell, uint slot) {
    vec2 counts = vec2(0);
    for (int axis = 0; axis < 3; axis++) counts += state_of(cell, axis) + state_of(cell + AXES[axis], axis);
    return is_liquid(slot) && counts.x + counts.y >= 6 ? 2 : 0;
}

void each(ivec3 cell, uint slot) {
    vec4 shares = vec4(shear_weight(cell, 1, 2), shear_weight(cell, 2, 0), shear_weight(cell, 0, 1), stretch_weight(cell, slot));
    weights[slot] = shares * viscosity * clock.kick / (grid.cell_size * grid.cell_size);
    start[slot] = vec4(mix(velocities[slot].xyz, solid_flow[slot].xyz, equal(openings[slot].xyz, vec3(0))), 0);
}
