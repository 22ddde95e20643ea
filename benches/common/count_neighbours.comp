// One invocation counts the points near its own.
#version 450
#include <passflow/each.glsl>
#include <passflow/neighbours.glsl>

readonly buffer Points { vec4 points[]; };
writeonly buffer Counts { uint counts[]; };

uint count = 0;

void visit(uint index, vec3 offset) {
    count++;
}

void each(uint i) {
    visit_neighbours(points[i].xyz);
    counts[i] = count;
}
