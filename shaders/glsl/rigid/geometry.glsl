// The shape and matter that a group of bodies share, about their centre of mass.
#ifndef GEOMETRY_GLSL
#define GEOMETRY_GLSL
#include <passflow/matrix3.glsl>

// A block is a box. With no width it is the core of a capsule or a sphere.
const uint BLOCK = 0, HULL = 1, CYLINDER = 2, CONE = 3, HALF_SPACE = 4, TRIANGLES = 5;

struct Geometry {
    // Of the box around its core, or a half-space's normal.
    vec3 half_sides;
    uint kind;
    // Of the inertia.
    vec3 diagonal;
    float mass;
    vec3 off_diagonal;
    // How far its surface is from its core.
    float rounding;
    uvec2 vertices;
    uvec2 facets;
    // The width of the largest ball about its centre that it holds. Tolerances are shares of this.
    float thickness;
    float damping;
    float rolling_friction;
    // Its number, if it is a part of a compound, and its pose about the centre of its body.
    uint part;
    vec4 rotation;
    vec3 centre;
};

readonly buffer Geometries { Geometry geometries[]; };

mat3 inertia_of(Geometry geometry, mat3 axes) {
    return axes * symmetric_matrix(geometry.diagonal, geometry.off_diagonal) * transpose(axes);
}

// The gap within which resting bodies get a contact, as a share of the thinner one.
const float MARGIN = 0.02;

// The most that a spin moves any point of the core in `time`.
float swing_of(Geometry geometry, vec3 spin, float time) {
    return length(geometry.half_sides) * min(length(spin) * time, 1);
}

#endif
