// Each manifold of a link is relaxed by one articulation, which feels its impulses at once. The other side feels them
// after the sweep, and so counts as lighter (Tonge et al. 2012).
#include "joint.glsl"

// Of the `links` at its two sides, either of which may be `NONE`.
uint owner_of(uvec2 links) {
    return links.x != NONE ? links.x : links.y;
}

// Both sides of such a one wait.
bool is_self_contact(uvec2 links) {
    return links.x != NONE && links.y != NONE && joints[links.x].articulation == joints[links.y].articulation;
}
