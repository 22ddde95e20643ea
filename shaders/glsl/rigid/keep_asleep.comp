// One invocation keeps a manifold as it is, for the next substep.
#version 450
#include <passflow/each.glsl>
#include "manifold.glsl"

readonly buffer Manifolds { Manifold manifolds[]; };
writeonly buffer Kept { Manifold kept[]; };

void each(uint i) {
    kept[i] = manifolds[i];
}
