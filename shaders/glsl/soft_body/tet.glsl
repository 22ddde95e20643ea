// A tetrahedron at rest, and how its nodes deform it. A quadratic one has an entry for each of its points.
#ifndef TET_GLSL
#define TET_GLSL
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
    vec4 barycentric;
#endif
};

readonly buffer Tets { Tet tets[]; };

mat3 shape_gradients(Tet tet) {
    return mat3(tet.gradient1, tet.gradient2, tet.gradient3);
}

#define AT_CORNERS(tet, field) field[tet.corners.x].xyz, field[tet.corners.y].xyz, field[tet.corners.z].xyz, field[tet.corners.w].xyz

// `AT_NODES` has a tet's share of a buffer with a vector for each vertex.
#ifdef QUADRATIC
#define AT_NODES(tet, field) vec3[](AT_CORNERS(tet, field), \
    field[tet.midpoints[0]].xyz, field[tet.midpoints[1]].xyz, field[tet.midpoints[2]].xyz, \
    field[tet.midpoints[3]].xyz, field[tet.midpoints[4]].xyz, field[tet.midpoints[5]].xyz)
#define POINT_OF(tet) tet.barycentric
#else
#define AT_NODES(tet, field) vec3[](AT_CORNERS(tet, field))
#define POINT_OF(tet) vec4(0.25)
#endif

// The gradient of such a buffer.
#define GRADIENT(tet, field) (tangents(AT_NODES(tet, field), POINT_OF(tet)) * transpose(shape_gradients(tet)))

#endif
