// One invocation lists the pairs that were chosen between two triangles, as far as there is room.
#version 450
#include <passflow/each.glsl>
#include "memory.glsl"
#include "pair.glsl"
#include "pull.glsl"
#include "sweep.glsl"

readonly buffer Candidates { uvec2 candidates[]; };
readonly buffer Chosen { uint chosen[]; };
readonly buffer Starts { uint starts[]; };
readonly buffer Memories { Memory memories[]; };
readonly buffer MemoryCount { uint memory_count; };
writeonly buffer Pairs { Pair pairs[]; };

// Of the thickness, however near a pair starts.
const float LEAST_CLEARANCE = 0.25;

// Within one body, features keep at most half their distance at rest, so that it is not blown up.
float thickness_of(uvec4 at, bool is_edges) {
    float thickness = nodes[at.x].radius + nodes[at.w].radius;
    if (nodes[at.x].body != nodes[at.w].body) return thickness;
    mat3 rest = shape_of(nodes[at.x].rest, nodes[at.y].rest, nodes[at.z].rest, nodes[at.w].rest, is_edges);
    return min(thickness, max(0.5 * distance_of(rest, is_edges), 0.2 * least(OF_FOUR(fineness, at))));
}

void recall(inout Pair pair) {
    uint low = 0, count = min(memory_count, memories.length());
    for (uint high = count; low < high;) {
        uint middle = (low + high) / 2;
        uvec2 key = memories[middle].key;
        if (key.x < pair.key.x || key.x == pair.key.x && key.y < pair.key.y) low = middle + 1;
        else high = middle;
    }
    if (low < count && memories[low].key == pair.key) {
        pair.pressure = memories[low].pressure;
        pair.anchor = memories[low].anchor;
        pair.clearance = memories[low].clearance;
    }
}

Pair contact(uvec4 at, bool is_edges, uvec2 key) {
    float thickness = thickness_of(at, is_edges), friction = sqrt(nodes[at.x].friction * nodes[at.w].friction);
    float clearance = clamp(distance_of(SHAPE_OF(places, at, is_edges), is_edges), LEAST_CLEARANCE * thickness, thickness);
    Pair pair = Pair(at, vec4(0), vec3(0), 1, vec3(0), clearance, key, thickness, friction, 0);
    recall(pair);
    return pair;
}

void each(uint i) {
    uint next = starts[i];
    for (uint left = chosen[i]; left != 0 && next < pairs.length(); left &= left - 1) {
        Triangle a = triangles[candidates[i].x], b = triangles[candidates[i].y];
        uint feature = findLSB(left), side = feature - FIRST_CROSSING;
        uvec2 key = uvec2(rank_of(a), rank_of(b) << 5 | feature);
        if (feature < FIRST_CROSSING) pairs[next++] = contact(feature_nodes(a, b, feature), feature >= FIRST_EDGES, key);
        else pairs[next++] = pull(crossing_of(a, b, side), 3 * candidates[i][side / 3] + side % 3, key);
    }
}
