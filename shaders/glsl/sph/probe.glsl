// The pressure at a point, from the particles around it. It goes on from each as it would at rest, so
// that a point on a wall reads true.
#define GRID_POINT_NAME(place) place
#include <passflow/neighbours.glsl>
#include "../stepping/clock.glsl"
#include "kernel.glsl"
#include "space.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Samples { vec4 samples[]; };
readonly buffer Pressures { float pressures[]; };
layout(push_constant) uniform Constants { float density; };

// The least weight of liquid that wets a point. One in a corner has an eighth.
const float WET = 0.1;

vec3 centre, facing;
float wet, pressure, head;

void visit(uint place, vec3) {
    uint index = grid_points[place].index;
    if (index >= space.capacity) return;
    vec3 offset = centre - samples[place].xyz;
    float weight = dot(offset, facing) > 0 ? 0 : samples[place].w * kernel_weight(length(offset));
    wet += weight, pressure += weight * pressures[index], head += weight * dot(clock.gravity, offset);
}

// Counts only the particles on the side of the point's `normal`, or all if that is zero.
bool is_wet(vec3 point, vec3 normal) {
    centre = to_space(point), facing = normal, wet = pressure = head = 0;
    visit_neighbours(centre);
    return wet > WET;
}

float pressure_at(vec3 point) {
    if (!is_wet(point, vec3(0))) return 0;
    // Liquid with no pressure is falling, and has no head.
    return (pressure + clamp(density * space.spacing * head, -abs(pressure), abs(pressure))) / wet;
}
