// Each body's manifolds. Those with colliders come last.
#ifndef LISTS_GLSL
#define LISTS_GLSL
#include "manifold.glsl"

readonly buffer Starts { uint starts[]; };
readonly buffer Entries { Entry entries[]; };

bool is_collider(uint partner) {
    return partner >= starts.length() - 1;
}

#endif
