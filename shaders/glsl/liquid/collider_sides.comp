// One invocation finds a particle's side of the nearest thin collider.
#version 450
#include <passflow/each.glsl>
#define ONLY_NEAR
#include "solids.glsl"

readonly buffer Positions { vec4 positions[]; };
buffer Sides { vec4 sides[]; };
// `is_ahead` if the substep has not started.
layout(push_constant) uniform Constants { float reach; uint is_ahead; };

void each(uint i) {
    Nearest nearest = nearest_solid(positions[i].xyz, reach, is_ahead != 0 ? next_start(clock) : clock.start, THIN_SOLIDS);
    sides[i] = vec4(nearest.normal, nearest.distance);
}
