// The surfaces' triangles, and the features that two of them can meet by.
#ifndef TRIANGLE_GLSL
#define TRIANGLE_GLSL
#include "features.glsl"

struct Triangle {
    uvec3 corners;
    // Each vertex and edge is owned by one triangle, so no pair of them is found twice. Three bits
    // for its corners, three for the sides that start at them, and then its rank in the tree.
    // The last two bits say that its solid passes through itself there at rest, and that it lies at a tie.
    uint owned_and_rank;
};

readonly buffer Triangles { Triangle triangles[]; };

uint rank_of(Triangle triangle) {
    return bitfieldExtract(triangle.owned_and_rank, 6, 24);
}

// A collider's edge or corner repeats a node. Vertices meet its faces as planes, and not as pairs.
bool has_face(Triangle triangle) {
    return triangle.corners.y != triangle.corners.z;
}

uint owned_sides(Triangle triangle) {
    return triangle.owned_and_rank >> 3 & 7;
}

uvec2 side_of(Triangle triangle, uint side) {
    return uvec2(triangle.corners[side], triangle.corners.yzx[side]);
}

bool has_corner(Triangle triangle, uint node) {
    return any(equal(triangle.corners, uvec3(node)));
}

// A bit for each corner of `a` that `b` lacks.
uint corners_apart(Triangle a, Triangle b) {
    uvec3 shared_bits = uvec3(has_corner(b, a.corners.x), has_corner(b, a.corners.y), has_corner(b, a.corners.z));
    return 7 ^ (shared_bits.x | shared_bits.y << 1 | shared_bits.z << 2);
}

// A bit for each side of `a` that it owns, and that shares no end with `b`.
uint sides_apart(Triangle a, Triangle b) {
    uint apart = corners_apart(a, b);
    return owned_sides(a) & apart & (apart >> 1 | apart << 2);
}

uvec4 feature_nodes(Triangle a, Triangle b, uint feature) {
    if (feature < 3) return uvec4(a.corners[feature], b.corners);
    if (feature < FIRST_EDGES) return uvec4(b.corners[feature - 3], a.corners);
    return uvec4(side_of(a, (feature - FIRST_EDGES) / 3), side_of(b, (feature - FIRST_EDGES) % 3));
}

#endif
