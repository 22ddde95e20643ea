// One invocation turns a slot's sums into velocities.
#version 450
#include <passflow/each_slot.glsl>
#include "faces.glsl"
#include "sums.glsl"

readonly buffer Volumes { int volumes[][3]; };
readonly buffer Momenta { int momenta[][3]; };
readonly buffer TopSpeed { float top_speed; };
writeonly buffer Velocities { vec4 velocities[]; };

// Under this share of a cell, a face's velocity is mostly rounding.
const float LEAST_VOLUME = 1e-3;

void each(ivec3, uint slot) {
    vec3 volume = from_fixed(SUMS(volumes[slot]), VOLUME_RANGE);
    vec3 velocity = vec3(0);
    if (volume != vec3(0)) velocity = from_fixed(SUMS(momenta[slot]), momentum_range(top_speed)) / max(volume, 1e-9);
    velocities[slot] = with_known(velocity, greaterThan(volume, vec3(LEAST_VOLUME)));
}
