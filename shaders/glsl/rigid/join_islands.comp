// One invocation joins the islands of a manifold's two bodies.
#version 450
#include <passflow/each.glsl>
#include "../ops/sets.glsl"
#include "manifold.glsl"

readonly buffer Manifolds { Manifold manifolds[]; };

void each(uint index) {
    if (manifolds[index].other < parents.length()) join(manifolds[index].body, manifolds[index].other);
}
