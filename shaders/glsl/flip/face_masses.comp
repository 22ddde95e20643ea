// One invocation turns a slot's summed volumes into masses.
#version 450
#include <passflow/each_slot.glsl>
#include "sums.glsl"

readonly buffer Volumes { ivec4 volumes[]; };
writeonly buffer Masses { vec4 masses[]; };
layout(push_constant) uniform Constants { float cell_mass; };

void each(ivec3, uint slot) {
    masses[slot] = vec4(cell_mass * from_fixed(volumes[slot].xyz, VOLUME_RANGE), 0);
}
