// One invocation hides the points of a manifold that is asleep from the solves. `keep.comp` brings them back.
#version 450
#include <passflow/each.glsl>
#include "awake.glsl"
#include "manifold.glsl"

buffer Manifolds { Manifold manifolds[]; };

void each(uint index) {
    if (is_asleep(manifolds[index].body)) manifolds[index].hidden = manifolds[index].count, manifolds[index].count = 0;
}
