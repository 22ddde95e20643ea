// One invocation places a vertex of a carried surface, as a way from its tet's nearest corner.
#version 450
#include <passflow/each.glsl>

// The first corner is the nearest.
struct Embedded { uvec4 corners; vec4 weights; };

readonly buffer EmbeddedBlock { Embedded embedded[]; };
readonly buffer Positions { vec4 positions[]; };
readonly buffer Velocities { vec4 velocities[]; };
writeonly buffer Anchors { vec4 anchors[]; };
writeonly buffer Ways { vec4 ways[]; };
writeonly buffer Carried { vec4 carried_velocities[]; };

void each(uint vertex) {
    Embedded point = embedded[vertex];
    vec4 anchor = positions[point.corners.x], way = vec4(0), velocity = vec4(0);
    for (uint i = 0; i < 4; i++) {
        way += point.weights[i] * (positions[point.corners[i]] - anchor);
        velocity += point.weights[i] * velocities[point.corners[i]];
    }
    anchors[vertex] = anchor;
    ways[vertex] = way;
    carried_velocities[vertex] = velocity;
}
