// One invocation adds to the next layer the bodies that stand on one of this layer's.
#version 450
#include "climb.glsl"
#include "sweep.glsl"
#include "lists.glsl"

readonly buffer Manifolds { Manifold manifolds[]; };

void visit(uint body, uint layer) {
    for (uint at = starts[body], end = starts[body + 1]; at < end; at++) {
        Entry entry = entries[at];
        if (!is_collider(entry.partner) && manifolds[entry.manifold].upper == entry.partner) {
            reach(entry.partner, layer % stretch + 2, layer + 1, layers[layer].x + layers[layer].y);
        }
    }
}
