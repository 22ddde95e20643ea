// One invocation sums, over some vertices of one piece, what its rigid motion follows from. Places
// are measured from the piece's first vertex.
#version 450
#include "../ops/segments.glsl"
#include "rigid_motion.glsl"

// For each vertex, its piece and that piece's first vertex.
readonly buffer Labels { uvec2 labels[]; };
readonly buffer Masses { float masses[]; };
// More than those by the added mass of a liquid.
readonly buffer Inertias { float inertias[]; };
readonly buffer Positions { vec4 positions[]; };
readonly buffer Velocities { vec4 velocities[]; };

mat4 term(uint vertex) {
    vec3 x = (positions[vertex] - positions[labels[vertex].y]).xyz, v = velocities[vertex].xyz;
    return max(masses[vertex], inertias[vertex]) * moments(x, v);
}
