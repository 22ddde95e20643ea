// A tie: a link from a point of one body to an anchor on another.

struct Link {
    // From the anchor to where the point belongs, in the axes of the anchor's triangle.
    vec3 offset;
    // In N/m.
    float stiffness;
    // Among the ends of all ties. Two sides of its triangle follow the anchor.
    uint held;
    uint anchor;
    // Of those two: their inverse masses, and whether their bodies take short steps.
    vec2 mobilities;
    uvec2 are_short;
};
readonly buffer Links { Link links[]; };
// One for each end.
readonly buffer Values { vec4 values[]; };

vec3 across(Link link) {
    return values[link.held].xyz - values[link.anchor].xyz;
}
