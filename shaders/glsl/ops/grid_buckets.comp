// One invocation finds a point's bucket, and counts the point there.
#version 450
#include <passflow/each.glsl>
#include <passflow/grid.glsl>

readonly buffer Points { vec4 points[]; };
writeonly buffer Buckets { uint buckets[]; };
#ifdef LISTED
readonly buffer Indices { uint indices[]; };
#else
writeonly buffer Indices { uint indices[]; };
#endif
// It has a spare element at its end, which no search visits. Points that are left out go there.
buffer Counts { uint counts[]; };
#ifdef COUNTED
readonly buffer PointCount { uint point_count; };
#endif
layout(push_constant) uniform Constants { float cells_per_metre; };

void each(uint i) {
#ifdef LISTED
    vec4 point = points[indices[i]];
    bool is_taken = point.w != 0;
#else
    vec4 point = points[i];
    bool is_taken = true;
    indices[i] = i;
#endif
#ifdef COUNTED
    is_taken = i < point_count;
#endif
    uint bucket = is_taken ? grid_bucket(grid_cell(point.xyz, cells_per_metre), counts.length() - 1) : counts.length() - 1;
    buckets[i] = bucket;
    atomicAdd(counts[bucket], 1);
}
