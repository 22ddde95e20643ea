// Sums the forces on an element's nodes over its points.
#include "element.glsl"

writeonly buffer CornerForces { vec4 corner_forces[]; };

vec3 node_forces[NODES];

void clear_forces() {
    [[unroll]] for (uint node = 0; node < NODES; node++) node_forces[node] = vec3(0);
}

// `forces` are those that a linear tet would have on its corners 1, 2 and 3.
void add_forces(uint point, mat3 forces) {
    mat4x3 linear = mat4x3(-(forces[0] + forces[1] + forces[2]), forces[0], forces[1], forces[2]);
#ifdef QUADRATIC
    vec4 at = 4 * barycentric(point);
    [[unroll]] for (uint corner = 0; corner < 4; corner++) node_forces[corner] += (at[corner] - 1) * linear[corner];
    [[unroll]] for (uint edge = 0; edge < 6; edge++) {
        uvec2 ends = EDGES[edge];
        node_forces[4 + edge] += at[ends.y] * linear[ends.x] + at[ends.x] * linear[ends.y];
    }
#else
    [[unroll]] for (uint corner = 0; corner < 4; corner++) node_forces[corner] = linear[corner];
#endif
}

void store_forces(uint element) {
    [[unroll]] for (uint node = 0; node < NODES; node++) corner_forces[NODES * element + node] = vec4(node_forces[node], 0);
}
