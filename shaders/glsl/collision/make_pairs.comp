// One invocation makes a pair of two features that may touch, with what it was in the last list.
#version 450
#include <passflow/each.glsl>
#include "listed.glsl"
#include "materials.glsl"
#include "memory.glsl"
#include "thickness.glsl"

readonly buffer Places { vec4 places[]; };
readonly buffer Memories { Memory memories[]; };
readonly buffer MemoryCount { uint memory_count; };

// Of the thickness, however near a pair starts.
const float LEAST_CLEARANCE = 0.25;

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
        pair.force = memories[low].force;
        pair.anchor = memories[low].anchor;
        pair.clearance = memories[low].clearance;
    }
}

void each(uint i) {
    Meeting meeting = meeting_at(i);
    if (meeting.feature >= FIRST_CROSSING) return;
    uvec4 at = feature_nodes(meeting.a, meeting.b, meeting.feature);
    bool is_edges = meeting.feature >= FIRST_EDGES;
    float thickness = thickness_of(nodes[at.x], nodes[at.y], nodes[at.z], nodes[at.w], is_edges);
    float friction = combined_friction(material_of(at.x).friction, material_of(at.w).friction);
    float apart = distance_of(SHAPE_OF(places, at, is_edges), is_edges) - rounding_of(at);
    float clearance = clamp(apart, LEAST_CLEARANCE * thickness, thickness);
    Pair pair = Pair(at, vec4(0), vec3(0), FAR, vec3(0), clearance, meeting.key, thickness, friction, vec3(0), 0);
    recall(pair);
    pairs[i] = pair;
}
