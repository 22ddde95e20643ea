// One invocation moves a body as the projection has found. Its spin turns with it, which keeps its energy.
#version 450
#include <passflow/each.glsl>
#include "shift.glsl"

readonly buffer Fits { uint fits; };
readonly buffer Bodies { Body bodies[]; };
readonly buffer Shifts { Shift shifts[]; };
buffer Positions { vec4 positions[]; };
buffer Rotations { vec4 rotations[]; };
buffer Spins { vec4 spins[]; };
buffer Rounds { uint rounds; };
buffer HasMoved { uint has_moved; };

// In radians. Beyond it a turn is far from linear, and the next round finds the rest.
const float MOST_TURN = 0.3;
// In thicknesses. If none moves further, what is left is jammed.
const float LEAST_SHIFT = 2e-4;

void each(uint i) {
    if (i == 0) rounds++;
    if (fits == 0 || shifts[i].pushers == 0) return;
    Motion shift = motion_of(shifts[i], bodies[i]);
    Geometry geometry = geometries[bodies[i].geometry];
    if (length(shift.linear) + length(shift.angular) * length(geometry.half_sides) > LEAST_SHIFT * geometry.thickness) atomicOr(has_moved, 1);
    float share = MOST_TURN / max(length(shift.angular), MOST_TURN);
    positions[i].xyz += share * shift.linear;
    rotations[i] = normalize(turned(rotations[i], share * shift.angular));
    spins[i].xyz = quaternion_rotate(turned(vec4(0, 0, 0, 1), share * shift.angular), spins[i].xyz);
}
