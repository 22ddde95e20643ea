// The nodes that each vertex of a body carries.

struct Carried { uint node; float weight; };

readonly buffer CarriedStarts { uint carried_starts[]; };
readonly buffer CarriedBlock { Carried carried[]; };
