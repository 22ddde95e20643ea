// One triangle of a mesh collider, as a body meets it.
#include "../contact/collider.glsl"

// As in `hierarchy.rs`.
readonly buffer Faces { mat4 faces[]; };

const float RIM = 4;

struct Tile {
    Convex shape;
    // How far the mesh folds away across the edge opposite each corner, in radians.
    vec3 folds;
    bool is_facing;
};

uint collider_of(uint face) {
    return uint(faces[face][3].w);
}

// An open mesh turns to face the body, or keeps the side of their `last` normal, since a thin body may have sunk past
// its middle. A closed one does not reach a body that is well behind it.
Tile tile_of(uint face, Convex mesh, vec3 body, float thickness, vec3 last) {
    bool is_closed = colliders[collider_of(face)].kind == CLOSED_MESH;
    mat4 stored = faces[face];
    mat3 corners = mesh.axes * mat3(stored) + outerProduct(mesh.centre, vec3(1));
    vec3 normal = mesh.axes * stored[3].xyz, folds = vec3(stored[0].w, stored[1].w, stored[2].w);
    float height = dot(normal, body - corners[0]);
    if (is_closed || (abs(dot(last, normal)) > 0.999 ? dot(last, normal) : height) >= 0) {
        return Tile(triangle_of(corners, normal), folds, !is_closed || height > -0.45 * thickness);
    }
    folds = mix(-folds, folds, equal(folds, vec3(RIM)));
    return Tile(triangle_of(mat3(corners[0], corners[2], corners[1]), -normal), folds.xzy, true);
}

// Whether the mesh itself faces along `way` at the triangle's rim. An edge within a flat floor does not.
bool is_exposed(Tile tile, vec3 way) {
    mat3 corners = tile.shape.axes;
    vec3 normal = tile.shape.half_sides, heights = way * corners;
    float top = max(heights.x, max(heights.y, heights.z));
    bool is_free = true;
    for (uint i = 0; i < 3; i++) {
        uint from = (i + 1) % 3, to = (i + 2) % 3;
        vec3 outward = normalize(cross(corners[to] - corners[from], normal));
        vec3 onward = outward * cos(tile.folds[i]) - normal * sin(tile.folds[i]);
        bool is_blocked = tile.folds[i] != RIM && dot(way, onward) > 0.01 && dot(way, outward) > 0;
        is_free = is_free && !(is_blocked && max(heights[from], heights[to]) == top);
    }
    return is_free && dot(way, normal) > -0.99;
}
