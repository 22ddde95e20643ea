// A tet's shape functions: linear, or with `QUADRATIC` those of ten nodes. The last six lie on the `EDGES`.
#ifndef ELEMENT_GLSL
#define ELEMENT_GLSL
#extension GL_EXT_control_flow_attributes : require

#ifdef QUADRATIC
// The four points of Gauss's rule, and the centre.
const uint NODES = 10, POINTS = 5, CENTRE = 4;
const uvec2 EDGES[6] = { {0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3} };

vec4 barycentric(uint point) {
    return point == CENTRE ? vec4(0.25) : mix(vec4(0.1381966), vec4(0.5854102), equal(uvec4(point), uvec4(0, 1, 2, 3)));
}

// The gradient of a node's shape function, as a blend of those of the four linear ones.
vec4 slopes(uint node, uint point) {
    vec4 at = barycentric(point);
    if (node < 4) return mat4(1)[node] * (4 * at - 1);
    uvec2 ends = EDGES[node - 4];
    return 4 * (mat4(1)[ends.x] * at[ends.y] + mat4(1)[ends.y] * at[ends.x]);
}
#else
const uint NODES = 4, POINTS = 1;
#endif

#endif
