// The vertices that carry each of a body's nodes.
struct Embedded { uvec4 corners; vec4 weights; };

readonly buffer Carriers { Embedded carriers[]; };
