// The core of a shape, placed in the world's axes about the centre of a manifold's body.
#include <passflow/quaternion.glsl>
#include "geometry.glsl"

// A flat side, whose corners run anticlockwise. A rounded core is one facet with no normal.
struct Facet { vec3 normal; float offset; uvec2 corners; };

readonly buffer Facets { Facet facets[]; };
readonly buffer Corners { vec4 corners[]; };

struct Convex {
    uint kind;
    // Of a triangle, these are its corners.
    mat3 axes;
    vec3 centre;
    // Of a triangle or a half-space, this is its normal.
    vec3 half_sides;
    float rounding;
    uvec2 vertices;
    uvec2 facets;
};

Convex convex_of(Geometry geometry, vec4 rotation, vec3 centre) {
    mat3 axes = quaternion_to_matrix(rotation);
    vec3 half_sides = geometry.kind == HALF_SPACE ? axes * geometry.half_sides : geometry.half_sides;
    return Convex(geometry.kind, axes, centre, half_sides, geometry.rounding, geometry.vertices, geometry.facets);
}

Convex triangle_of(mat3 corners, vec3 normal) {
    return Convex(TRIANGLES, corners, corners * vec3(1.0 / 3), normal, 0, uvec2(0), uvec2(0, 1));
}

bool is_sharp(Convex shape) {
    return shape.rounding == 0;
}

// Its six facets, with four corners each, are not in the tables: to work them out is quicker than to load them.
bool is_box(Convex shape) {
    return shape.kind == BLOCK && shape.half_sides.x > 0;
}

// The normal of a box's facet, in its own axes.
vec3 box_normal(uint facet) {
    return vec3(equal(uvec3(facet / 2), uvec3(0, 1, 2))) * (facet % 2 == 0 ? 1 : -1);
}

bool is_round(Convex shape) {
    return shape.kind == CYLINDER || shape.kind == CONE;
}

// Its furthest point along `way`. A half-space has none.
vec3 support(Convex shape, vec3 way) {
    vec3 along = way * shape.axes;
    if (shape.kind == TRIANGLES) {
        return along.x >= max(along.y, along.z) ? shape.axes[0] : along.y >= along.z ? shape.axes[1] : shape.axes[2];
    }
    vec3 best = mix(shape.half_sides, -shape.half_sides, lessThan(along, vec3(0)));
    if (is_round(shape)) {
        vec3 rim = vec3(along.x, 0, along.z) * (shape.half_sides.x / max(length(along.xz), 1e-30)), top = vec3(0, shape.half_sides.y, 0);
        if (shape.kind == CYLINDER) best = rim + vec3(0, best.y, 0);
        else best = dot(2 * top - rim, along) > 0 ? top : rim - top;
        return shape.centre + shape.axes * best;
    }
    if (shape.kind == HULL) best = vec3(0);
    for (uint at = shape.vertices.x; at < shape.vertices.y; at++) {
        vec3 vertex = corners[at].xyz;
        if (dot(vertex - best, along) > 0) best = vertex;
    }
    return shape.centre + shape.axes * best;
}

Facet facet_of(Convex shape, uint index) {
    if (shape.kind >= HALF_SPACE) {
        return Facet(shape.half_sides, dot(shape.half_sides, shape.centre), uvec2(0, shape.kind == TRIANGLES ? 3 : 0));
    }
    Facet facet = Facet(box_normal(index), dot(abs(box_normal(index)), shape.half_sides), 4 * uvec2(index, index + 1));
    if (!is_box(shape)) facet = facets[index];
    vec3 normal = shape.axes * facet.normal;
    return Facet(normal, facet.offset + dot(normal, shape.centre), facet.corners);
}

vec3 corner_of(Convex shape, uint index) {
    if (shape.kind == TRIANGLES) return shape.axes * vec3(equal(uvec3(index), uvec3(0, 1, 2)));
    vec3 normal = box_normal(index / 4), u = abs(normal).zxy, v = normal.yzx;
    vec3 corner = (normal + ((index + 1) % 4 < 2 ? u : -u) + (index % 4 < 2 ? v : -v)) * shape.half_sides;
    if (!is_box(shape)) corner = corners[index].xyz;
    return shape.centre + shape.axes * corner;
}

float height_above(Facet facet, vec3 point) {
    return dot(facet.normal, point) - facet.offset;
}
