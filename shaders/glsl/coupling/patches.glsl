// The patches of one deformable body.

// A vertex of the body, and its share of its patch.
struct Member { uint vertex; float share; };

// Of the members, which are in the order of the surface's vertices.
readonly buffer Starts { uint starts[]; };
readonly buffer Members { Member members[]; };
layout(push_constant) uniform Constants { uint first_mover; uint first_vertex; uint solid; };
