// One invocation adds the pressure's force to a vertex.
#version 450
#include <passflow/each.glsl>
#include "fans.glsl"

buffer Forces { vec4 forces[]; };

void each(uint vertex) {
    vec3 sum = vec3(0);
    for (uint at = fan_starts[vertex], end = fan_starts[vertex + 1]; at < end; at++) {
        mat2x3 sides = sides_at(vertex, fans[at]);
        sum += cross(sides[0], sides[1]);
    }
    forces[vertex].xyz += pressure / 6 * sum;
}
