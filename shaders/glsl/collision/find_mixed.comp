// One invocation sees whether a pair presses between a body that takes implicit Euler's steps and another.
#version 450
#include <passflow/each.glsl>
#include "node.glsl"
#include "pair.glsl"

readonly buffer Pairs { Pair pairs[]; };
readonly buffer Paths { vec4 paths[]; };
buffer IsMixed { uint is_mixed; };

void each(uint index) {
    Pair pair = pairs[index];
    if (pair.force == vec3(0) && (pair.gap == FAR || strain_after(pair, RELATIVE(paths, pair)).depth <= 0)) return;
    uvec2 at = pair.nodes.xw;
    bool differ = nodes[at.x].is_second_order != nodes[at.y].is_second_order;
    if (differ && nodes[at.x].collider + nodes[at.y].collider == 0 && is_mixed == 0) atomicOr(is_mixed, 1);
}
