// One invocation sums, over some vertices of one piece, what its rigid motion follows from. Places
// are measured from the piece's first vertex.
#version 450
#include "../ops/segments.glsl"

// For each vertex, its piece and that piece's first vertex.
readonly buffer Labels { uvec2 labels[]; };
readonly buffer Masses { float masses[]; };
// More than those where a liquid has lent some.
readonly buffer Inertias { float inertias[]; };
readonly buffer Positions { vec4 positions[]; };
readonly buffer Velocities { vec4 velocities[]; };

// The columns are the first moment, the momentum, the angular momentum and the squares. Their last
// elements are the products yz, zx and xy, and the mass.
mat4 term(uint vertex) {
    vec3 x = (positions[vertex] - positions[labels[vertex].y]).xyz, v = velocities[vertex].xyz;
    return max(masses[vertex], inertias[vertex]) * mat4(vec4(x, x.y * x.z), vec4(v, x.z * x.x), vec4(cross(x, v), x.x * x.y), vec4(x * x, 1));
}
