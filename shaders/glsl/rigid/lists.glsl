// Each body's manifolds. Those with colliders come last.
#ifndef LISTS_GLSL
#define LISTS_GLSL
#include "manifold.glsl"

readonly buffer Starts { uint starts[]; };
readonly buffer Entries { Entry entries[]; };

bool is_collider(uint partner) {
    return partner >= starts.length() - 1;
}

// Two bodies of several parts have several manifolds, which follow each other in the lists. The first stands for the pair.
bool starts_pair(uint body, uint at) {
    return at == starts[body] || entries[at - 1].partner != entries[at].partner;
}

#endif
