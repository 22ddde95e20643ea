// A tet's shape functions: linear, or with `QUADRATIC` those of ten nodes. The last six lie on the `EDGES`.
// A point within it is given by its barycentric coordinates.
#ifndef ELEMENT_GLSL
#define ELEMENT_GLSL
#extension GL_EXT_control_flow_attributes : require

#ifdef QUADRATIC
// The four points of Gauss's rule, and the centre.
const uint NODES = 10, POINTS = 5, CENTRE = 4;
const uvec2 EDGES[6] = { {0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3} };

// The gradient of a node's shape function, as a blend of those of the four linear ones.
vec4 slopes(uint node, vec4 at) {
    if (node < 4) return mat4(1)[node] * (4 * at - 1);
    uvec2 ends = EDGES[node - 4];
    return 4 * (mat4(1)[ends.x] * at[ends.y] + mat4(1)[ends.y] * at[ends.x]);
}

// The derivatives of a field along the three edges from corner 0.
mat3 tangents(vec3 x[NODES], vec4 at) {
    // The straight tet and each edge's bulge are found apart, since a thin tet would magnify their rounding.
    mat4x3 bends = mat4x3(0);
    [[unroll]] for (uint edge = 0; edge < 6; edge++) {
        uvec2 ends = EDGES[edge];
        precise vec3 bulge = (x[4 + edge] - x[ends.x]) + (x[4 + edge] - x[ends.y]);
        bends[ends.x] += 2 * at[ends.y] * bulge, bends[ends.y] += 2 * at[ends.x] * bulge;
    }
    precise mat3 sum = mat3(x[1] - x[0], x[2] - x[0], x[3] - x[0])
                     + mat3(bends[1] - bends[0], bends[2] - bends[0], bends[3] - bends[0]);
    return sum;
}
#else
const uint NODES = 4, POINTS = 1;

mat3 tangents(vec3 x[NODES], vec4) {
    precise mat3 sides = mat3(x[1] - x[0], x[2] - x[0], x[3] - x[0]);
    return sides;
}
#endif

// The transpose of `tangents`: the nodes' shares of the `forces` that a linear tet would have on its corners 1, 2 and 3.
vec3[NODES] spread(mat3 forces, vec4 point) {
    mat4x3 linear = mat4x3(-(forces[0] + forces[1] + forces[2]), forces[0], forces[1], forces[2]);
#ifdef QUADRATIC
    vec3 shares[NODES];
    vec4 at = 4 * point;
    [[unroll]] for (uint corner = 0; corner < 4; corner++) shares[corner] = (at[corner] - 1) * linear[corner];
    [[unroll]] for (uint edge = 0; edge < 6; edge++) {
        uvec2 ends = EDGES[edge];
        shares[4 + edge] = at[ends.y] * linear[ends.x] + at[ends.x] * linear[ends.y];
    }
    return shares;
#else
    return vec3[](linear[0], linear[1], linear[2], linear[3]);
#endif
}

#endif
