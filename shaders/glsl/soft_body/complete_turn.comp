// One invocation adds to a vertex what a true turn has over a step along its tangent.
#version 450
#include <passflow/each.glsl>
#include "../implicit/line_search.glsl"

readonly buffer Deformation { vec4 deformation[]; };
readonly buffer Arms { vec4 arms[]; };
readonly buffer Spin { vec4 spin; };
buffer Displacement { vec4 displacement[]; };

void each(uint vertex) {
    // Cayley's formula, less its part that is linear in the step.
    vec3 turn = search.found * spin.xyz, moved = search.found * deformation[vertex].xyz;
    vec3 tangent = cross(turn, arms[vertex].xyz + moved);
    float quarter = dot(turn, turn) / 4;
    displacement[vertex].xyz += cross(turn, moved) + (cross(turn, tangent) / 2 - quarter * tangent) / (1 + quarter);
}
