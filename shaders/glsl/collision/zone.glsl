// An impact zone, stored at its first node. Its nodes all take their mean path, so that they keep
// both their momentum and their distances. Its sums are in fixed point, and its greatest values are
// the bits of positive floats.
#include <passflow/fixed_point.glsl>
#include "node.glsl"

struct Zone {
    // Of the nodes' departures from the first one's path, and of their masses.
    ivec4 sums;
    // How far colliders push any node up each axis, and down it.
    uvec4 up;
    uvec4 down;
    uint heaviest;
    uint widest;
};

readonly buffer Roots { uint roots[]; };

// A zone that holds pins follows them.
float mass_of(uint node) {
    return 1 / max(nodes[node].mobility, 1e-30);
}
