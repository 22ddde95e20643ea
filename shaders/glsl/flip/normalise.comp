// One invocation turns a slot's sums into velocities.
#version 450
#include <passflow/each_slot.glsl>
#include "faces.glsl"
#include "sums.glsl"

readonly buffer Volumes { ivec4 volumes[]; };
readonly buffer Momenta { ivec4 momenta[]; };
readonly buffer TopSpeed { float top_speed; };
writeonly buffer Velocities { vec4 velocities[]; };

// Under this share of a cell, a face's velocity is mostly rounding.
const float LEAST_VOLUME = 1e-3;

void each(ivec3, uint slot) {
    vec3 volume = from_fixed(volumes[slot].xyz, VOLUME_RANGE);
    vec3 velocity = vec3(0);
    if (volume != vec3(0)) velocity = from_fixed(momenta[slot].xyz, momentum_range(top_speed)) / max(volume, 1e-9);
    velocities[slot] = with_known(velocity, greaterThan(volume, vec3(LEAST_VOLUME)));
}
