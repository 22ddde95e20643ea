// One invocation finds a point's bucket, and counts the point there.
#version 450
#include <passflow/each.glsl>
#include <passflow/grid.glsl>

readonly buffer Points { vec4 points[]; };
writeonly buffer Buckets { uint buckets[]; };
writeonly buffer Indices { uint indices[]; };
// It has a spare element at its end, which no search visits. Points that are left out go there.
buffer Counts { uint counts[]; };
#ifdef COUNTED
readonly buffer PointCount { uint point_count; };
#endif
layout(push_constant) uniform Constants { float cells_per_metre; };

void each(uint i) {
    uint bucket = grid_bucket(grid_cell(points[i].xyz, cells_per_metre), counts.length() - 1);
#ifdef COUNTED
    if (i >= point_count) bucket = counts.length() - 1;
#endif
#ifdef WEIGHTED
    if (points[i].w == 0) bucket = counts.length() - 1;
#endif
    buckets[i] = bucket;
    indices[i] = i;
    atomicAdd(counts[bucket], 1);
}
