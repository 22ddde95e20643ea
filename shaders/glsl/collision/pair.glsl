// A vertex and a triangle, or two edges, that may touch.
#ifndef PAIR_GLSL
#define PAIR_GLSL
#include "features.glsl"

struct Pair {
    uvec4 nodes;
    // The nodes' shares in the vector from one feature to the other.
    vec4 weights;
    vec3 normal;
    // Along the normal and beyond the clearance, if no node moves.
    float gap;
    // Friction's multiplier, as a stretch of its spring.
    vec3 anchor;
    // The distance to keep. It grows to the thickness, so features that start too near part gently.
    // For a pull, the way to go in this step.
    float clearance;
    // The ranks of its triangles, and its feature. The list is sorted by this.
    uvec2 key;
    float thickness;
    float friction;
    // On the first feature, in N: the mean over the short substeps, or else what the last linear solve predicted.
    vec3 force;
    // The normal multiplier, in N.
    float pressure;
};

// The gap of a pair that has no plane.
const float FAR = 1e15;

// The first feature's value less the second's. Differences keep what a common motion would round away.
#define RELATIVE(array, pair) (mat3( \
    array[pair.nodes.y].xyz - array[pair.nodes.x].xyz, \
    array[pair.nodes.z].xyz - array[pair.nodes.x].xyz, \
    array[pair.nodes.w].xyz - array[pair.nodes.x].xyz) * pair.weights.yzw)

bool is_between_edges(Pair pair) {
    return (pair.key.y & 31) >= FIRST_EDGES;
}

// A pull draws a vertex back through a triangle that its edge crosses.
bool is_pull(Pair pair) {
    return (pair.key.y & 31) >= FIRST_CROSSING;
}

// Nearer than this, rounding hides which side a feature is on.
float touching_distance(Pair pair, vec3 place) {
    return max(5e-7 * length(place), 1e-4 * pair.thickness);
}

// A pair as two springs, in m: one along its normal, and friction's.
struct Strain {
    float depth;
    vec3 stretch;
    // How much of that stretch friction can hold.
    float held;
};

Strain strain_after(Pair pair, vec3 motion) {
    float depth = -pair.gap - dot(pair.normal, motion);
    vec3 stretch = pair.anchor + motion;
    stretch -= pair.normal * dot(pair.normal, stretch);
    return Strain(depth, stretch, min(pair.friction * max(depth, 0) / max(length(stretch), 1e-30), 1));
}

// The force on the first feature, over the stiffness.
vec3 push_of(Pair pair, Strain strain) {
    return max(strain.depth, 0) * pair.normal - strain.held * strain.stretch;
}

#endif
