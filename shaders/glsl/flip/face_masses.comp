// One invocation turns a slot's summed volumes into masses.
#version 450
#include <passflow/each_slot.glsl>
#include "sums.glsl"

readonly buffer Volumes { int volumes[][3]; };
writeonly buffer Masses { vec4 masses[]; };
layout(push_constant) uniform Constants { float cell_mass; };

void each(ivec3, uint slot) {
    masses[slot] = vec4(cell_mass * from_fixed(SUMS(volumes[slot]), VOLUME_RANGE), 0);
}
