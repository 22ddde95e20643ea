// One invocation keeps a manifold as it is.
#version 450
#include <passflow/each.glsl>
#include "manifold.glsl"

readonly buffer Manifolds { Manifold manifolds[]; };
writeonly buffer Kept { Manifold kept[]; };

void each(uint i) {
    kept[i] = manifolds[i];
}
