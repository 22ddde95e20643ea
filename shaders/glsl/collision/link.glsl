// A tie: a link from a point of one body to an anchor on another.

struct Link {
    // From the anchor to where the point belongs, in the axes of the anchor's triangle.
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

// The offset as it lies now, and how its triangle's two sides turn it.
struct Lever { vec3 arm; vec3 along; vec3 normal; vec3 slopes; };

// The values of a link's ends, as columns.
#define AT_ENDS(array, link) mat4x3(array[link.held].xyz, array[link.anchor].xyz, array[link.anchor + 1].xyz, array[link.anchor + 2].xyz)

uvec4 ends_of(Link link) {
    return uvec4(link.held, link.anchor + uvec3(0, 1, 2));
}

Lever lever_of(Link link, vec3 first, vec3 second) {
    if (link.offset == vec3(0)) return Lever(vec3(0), vec3(0), vec3(0), vec3(0));
    vec3 area = cross(first, second);
    float base = max(length(first), 1e-12), height = max(length(area) / base, 1e-12);
    vec3 along = first / base, normal = area / (base * height);
    vec3 arm = mat3(along, cross(normal, along), normal) * link.offset;
    return Lever(arm, along, normal, vec3(1 / base, dot(second, along) / (base * height), 1 / height));
}

// How far small `moves` of the ends stretch it.
vec3 stretch_of(Lever lever, mat4x3 moves) {
    vec3 across = cross(lever.normal, lever.along);
    vec2 rises = lever.normal * mat2x3(moves[2], moves[3]);
    vec3 turn = vec3(rises.y * lever.slopes.z - rises.x * lever.slopes.y, vec2(-rises.x, dot(moves[2], across)) * lever.slopes.x);
    return moves[0] - moves[1] - cross(mat3(lever.along, across, lever.normal) * turn, lever.arm);
}

// The transpose of that: the forces on the ends, where the held one gets `force`.
mat4x3 forces_of(Lever lever, vec3 force) {
    vec3 across = cross(lever.normal, lever.along), torque = cross(force, lever.arm) * mat3(lever.along, across, lever.normal);
    vec3 first = (across * torque.z - lever.normal * torque.y) * lever.slopes.x - lever.normal * (torque.x * lever.slopes.y);
    return mat4x3(force, -force, first, lever.normal * (torque.x * lever.slopes.z));
}
