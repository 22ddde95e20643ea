// One workgroup sums, over a block of vertices, the nonlinear rise in a pressure's energy at each trial length.
#version 450
#include "../ops/reduce.glsl"
#include "../stepping/fans.glsl"
#include "line_search.glsl"

readonly buffer Direction { vec4 direction[]; };

vec4 term(uint vertex) {
    vec3 linear = vec3(0), quadratic = vec3(0), own = direction[vertex].xyz;
    for (uint at = fan_starts[vertex], end = fan_starts[vertex + 1]; at < end; at++) {
        mat2x3 sides = sides_at(vertex, fans[at]), change = SIDES(direction, vertex, fans[at]);
        linear += cross(sides[0], change[1]) + cross(change[0], sides[1]), quadratic += cross(change[0], change[1]);
    }
    vec4 s = trial_lengths();
    return -pressure / 6 * s * s * (dot(own, linear) / 2 + s * dot(own, quadratic) / 3);
}
