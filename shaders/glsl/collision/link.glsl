// A tie: a link from a point of one body to an anchor on another.

struct Link {
    // From the anchor to where the point belongs, in two sides of the anchor's triangle and their cross product.
    // Unit axes would spin without bound as a triangle of cloth folds flat.
    vec3 offset;
    // In N/m.
    float stiffness;
    // The inverse masses of its `ends_of`.
    vec4 mobilities;
    // Among the ends of all ties. Two sides of its triangle follow the anchor.
    uint held;
    uint anchor;
    // Whether the bodies of those two take short steps.
    uvec2 are_short;
};
readonly buffer Links { Link links[]; };

// The offset as it lies now, and what it is made of.
struct Lever { vec3 arm; vec3 first; vec3 second; vec3 offset; };

// The values of a link's ends, as columns.
#define AT_ENDS(array, link) mat4x3(array[link.held].xyz, array[link.anchor].xyz, array[link.anchor + 1].xyz, array[link.anchor + 2].xyz)

uvec4 ends_of(Link link) {
    return uvec4(link.held, link.anchor + uvec3(0, 1, 2));
}

Lever lever_of(Link link, vec3 first, vec3 second) {
    return Lever(mat3(first, second, cross(first, second)) * link.offset, first, second, link.offset);
}

// How far small `moves` of the ends stretch it.
vec3 stretch_of(Lever lever, mat4x3 moves) {
    vec3 tilt = cross(moves[2], lever.second) + cross(lever.first, moves[3]);
    return moves[0] - moves[1] - mat3(moves[2], moves[3], tilt) * lever.offset;
}

// The transpose of that: the forces on the ends, where the held one gets `force`.
mat4x3 forces_of(Lever lever, vec3 force) {
    vec3 first = lever.offset.x * force + lever.offset.z * cross(lever.second, force);
    vec3 second = lever.offset.y * force + lever.offset.z * cross(force, lever.first);
    return mat4x3(force, -force, -first, -second);
}
