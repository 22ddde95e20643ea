// One invocation reads the pressure at a probe from the particles around it. It goes on from each as
// it would at rest, so that a probe on a wall reads true.
#version 450
#define GRID_POINT_NAME(place) place
#include <passflow/each.glsl>
#include <passflow/neighbours.glsl>
#include "../stepping/clock.glsl"
#include "kernel.glsl"
#include "space.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Samples { vec4 samples[]; };
readonly buffer Pressures { float pressures[]; };
readonly buffer Probes { vec4 probes[]; };
writeonly buffer Readings { float readings[]; };
layout(push_constant) uniform Constants { float rest_density; };

// The least weight of liquid that wets a probe. One in a corner has an eighth.
const float WET = 0.1;

vec3 centre;
float wet = 0, pressure = 0, head = 0;

void visit(uint place, vec3) {
    uint index = grid_points[place].index;
    if (index >= space.capacity) return;
    vec3 offset = centre - samples[place].xyz;
    float weight = samples[place].w * kernel_weight(length(offset));
    wet += weight, pressure += weight * pressures[index], head += weight * dot(clock.gravity, offset);
}

void each(uint probe) {
    centre = to_space(probes[probe].xyz);
    visit_neighbours(centre);
    // Liquid with no pressure is falling, and has no head.
    head = clamp(rest_density * space.spacing * head, -abs(pressure), abs(pressure));
    readings[probe] = wet > WET ? (pressure + head) / wet : 0;
}
