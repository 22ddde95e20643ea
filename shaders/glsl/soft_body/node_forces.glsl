// Sums the forces on an element's nodes over its points.
#include "element.glsl"

writeonly buffer CornerForces { vec4 corner_forces[]; };

vec3 node_forces[NODES];

void clear_forces() {
    [[unroll]] for (uint node = 0; node < NODES; node++) node_forces[node] = vec3(0);
}

// `forces` are those that a linear tet would have on its corners 1, 2 and 3.
void add_forces(vec4 point, mat3 forces) {
    vec3 shares[NODES] = spread(forces, point);
    [[unroll]] for (uint node = 0; node < NODES; node++) node_forces[node] += shares[node];
}

void store_forces(uint element) {
    [[unroll]] for (uint node = 0; node < NODES; node++) corner_forces[NODES * element + node] = vec4(node_forces[node], 0);
}
