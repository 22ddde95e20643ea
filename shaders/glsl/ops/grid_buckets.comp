// One invocation finds a point's bucket, and counts the point there.
#version 450
#include <passflow/each.glsl>
#include <passflow/grid.glsl>

readonly buffer Points { vec4 points[]; };
writeonly buffer Buckets { uint buckets[]; };
writeonly buffer Indices { uint indices[]; };
// It has a spare element at its end, where a scan leaves the total.
buffer Counts { uint counts[]; };
#ifdef COUNTED
// The points after these go to the spare bucket, which no search visits.
readonly buffer PointCount { uint point_count; };
#endif
layout(push_constant) uniform Constants { float cells_per_metre; };

void each(uint i) {
    uint bucket = grid_bucket(grid_cell(points[i].xyz, cells_per_metre), counts.length() - 1);
#ifdef COUNTED
    if (i >= point_count) bucket = counts.length() - 1;
#endif
    buckets[i] = bucket;
    indices[i] = i;
    atomicAdd(counts[bucket], 1);
}
