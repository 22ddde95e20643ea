// One invocation sees whether two triangles cross. If so, the next step must find its pairs anew.
#version 450
#include <passflow/each.glsl>
#include "crossing.glsl"

readonly buffer Candidates { uvec2 candidates[]; };
buffer IsTangled { uint is_tangled; };
buffer IsStale { uint is_stale; };

void each(uint i) {
    if (crossing_sides(triangles[candidates[i].x], triangles[candidates[i].y]) == 0) return;
    atomicOr(is_tangled, 1);
    atomicOr(is_stale, 1);
}
