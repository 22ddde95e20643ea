// A tetrahedron at rest, and how its nodes deform it. A quadratic one has an entry for each of its points.
#ifndef TET_GLSL
#define TET_GLSL
#include "../ops/difference.glsl"
#include "element.glsl"

struct Tet {
    uvec4 corners;
    // The gradients of the linear shape functions of corners 1, 2 and 3, each with a scalar after it.
    vec3 gradient1;
    float volume;
    vec3 gradient2;
    float lame_mu;
    vec3 gradient3;
    float lame_lambda;
#ifdef QUADRATIC
    uint midpoints[6];
    uint point;
#endif
};

readonly buffer Tets { Tet tets[]; };

mat3 shape_gradients(Tet tet) {
    return mat3(tet.gradient1, tet.gradient2, tet.gradient3);
}

#define AT_CORNERS(tet, field) field[tet.corners.x], field[tet.corners.y], field[tet.corners.z], field[tet.corners.w]

// `AT_NODES` has a tet's share of a buffer with a vector for each vertex. `tangents` are the derivatives of that
// along its three edges from corner 0.
#ifdef QUADRATIC
#define AT_NODES(tet, field) vec4[](AT_CORNERS(tet, field), \
    field[tet.midpoints[0]], field[tet.midpoints[1]], field[tet.midpoints[2]], \
    field[tet.midpoints[3]], field[tet.midpoints[4]], field[tet.midpoints[5]])

mat3 tangents(vec4 x[NODES], uint point) {
    // The straight tet and each edge's bulge are found apart, since a thin tet would magnify their rounding.
    vec4 at = barycentric(point);
    mat4x3 bends = mat4x3(0);
    [[unroll]] for (uint edge = 0; edge < 6; edge++) {
        uvec2 ends = EDGES[edge];
        precise vec3 bulge = difference(x[4 + edge], x[ends.x]) + difference(x[4 + edge], x[ends.y]);
        bends[ends.x] += 2 * at[ends.y] * bulge, bends[ends.y] += 2 * at[ends.x] * bulge;
    }
    precise mat3 sum = mat3(difference(x[1], x[0]), difference(x[2], x[0]), difference(x[3], x[0]))
                     + mat3(bends[1] - bends[0], bends[2] - bends[0], bends[3] - bends[0]);
    return sum;
}

#define POINT_OF(tet) tet.point
#else
#define AT_NODES(tet, field) vec4[](AT_CORNERS(tet, field))

mat3 tangents(vec4 x[NODES], uint) {
    return mat3(difference(x[1], x[0]), difference(x[2], x[0]), difference(x[3], x[0]));
}

#define POINT_OF(tet) 0
#endif

// The gradient of such a buffer.
#define GRADIENT(tet, field) (tangents(AT_NODES(tet, field), POINT_OF(tet)) * transpose(shape_gradients(tet)))

#endif
