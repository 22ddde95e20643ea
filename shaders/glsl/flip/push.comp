// One invocation applies the pressure to a slot's faces. Only those that it acts on stay known.
#version 450
#include <passflow/each_slot.glsl>
#include "../stepping/clock.glsl"
#include "faces.glsl"
#include "gradient.glsl"

readonly buffer ClockBlock { Clock clock; };
buffer Velocities { vec4 velocities[]; };
// In Pa.
buffer Pressures { float pressures[]; };
layout(push_constant) uniform Constants { float density; };

void each(ivec3 cell, uint slot) {
    vec3 mobility = mobilities[slot].xyz;
    velocities[slot] = with_known(velocities[slot].xyz - mobility * rise_across(cell), greaterThan(mobility, vec3(0)));
    pressures[slot] += potential_at(cell) * density * grid.cell_size / clock.kick;
}
