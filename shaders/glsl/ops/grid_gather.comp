// One invocation copies a point to its place in the order of buckets.
#version 450
#include <passflow/each.glsl>
#include "grid_point.glsl"

readonly buffer Points { vec4 points[]; };
readonly buffer Indices { uint indices[]; };
#ifndef KEEPS_REST
writeonly
#endif
buffer Sorted { GridPoint sorted[]; };

void each(uint place) {
    sorted[place] = GridPoint(points[indices[place]].xyz, indices[place]);
}
