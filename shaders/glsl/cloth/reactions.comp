// One invocation gives a corner's force to its vertex, if that is pinned.
#version 450
#include <passflow/each.glsl>
#include "../loads/reactions.glsl"
#include "triangle.glsl"

readonly buffer CornerForces { vec4 corner_forces[]; };

void each(uint corner) {
    uint vertex = triangles[corner / 3].corners[corner % 3];
    if (passflow_is_pinned(vertex)) passflow_react(vertex, corner_forces[corner].xyz);
}
