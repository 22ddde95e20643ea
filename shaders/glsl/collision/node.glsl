// A vertex of a colliding surface. All bodies' nodes are numbered together.
#ifndef NODE_GLSL
#define NODE_GLSL

struct Node {
    vec3 rest;
    // Half its body's thickness.
    float radius;
    // How far it may stray from the path that pairs were found for.
    float margin;
    // The least height of the triangles around it.
    float fineness;
    uint material;
    // Its inverse mass, or zero if it is pinned.
    float mobility;
    // How stiffly its body holds it, in N/m.
    float elasticity;
    uint body;
    uint is_implicit;
    // Zero for cloth, and `CARRIED` on a surface that tets carry. The pieces that cuts leave of a solid each have their own.
    uint piece;
    // The collider that it is a corner of, plus one, or else zero. Its `rest` is then in that one's frame.
    uint collider;
    // A ball is one node and a capsule two, with this radius around them.
    float rounding;
    // Which copy of the colliders' edges it meets, or is a part of. A rigid body's is zero.
    uint wireframe;
    // Whether its body steps by BDF2, or follows those that do.
    uint is_second_order;
};

const uint OF_CLOTH = 1, OF_SOLIDS = 2, CARRIED = ~0u;

readonly buffer Nodes { Node nodes[]; };

#define OF_FOUR(field, at) vec4(nodes[at.x].field, nodes[at.y].field, nodes[at.z].field, nodes[at.w].field)

// That of the two features which the nodes `at` make.
float rounding_of(uvec4 at) {
    return nodes[at.x].rounding + nodes[at.w].rounding;
}

// Whether a force with these `weights` moves a free node of an implicit body, or of another.
bool moves_kind(uvec4 at, vec4 weights, uint is_implicit) {
    return dot(vec4(equal(OF_FOUR(is_implicit, at), vec4(is_implicit))) * OF_FOUR(mobility, at), abs(weights)) > 0;
}

// Whether any of them is a free node of a position-based or explicit body.
bool takes_short_steps(uvec4 at) {
    return moves_kind(at, vec4(1), 0);
}

#endif
