// One invocation adds the flow that evens out the density to a slot's faces.
#version 450
#include <passflow/each_slot.glsl>
#include "../stepping/clock.glsl"
#include "gradient.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Velocities { vec4 velocities[]; };
writeonly buffer Flow { vec4 flow[]; };

// In cells. Further than this, the linear estimate of the density means little.
const float LONGEST_SHIFT = 0.5;

void each(ivec3 cell, uint slot) {
    vec3 shift = clamp(-mobilities[slot].xyz * rise_across(cell), -LONGEST_SHIFT, LONGEST_SHIFT);
    flow[slot] = velocities[slot] + vec4(shift * grid.cell_size / clock.step, 0);
}
