// For kernels that find which pairs press, along the nodes' paths from their places.
#include "node.glsl"
#include "pair.glsl"
#include "sweep.glsl"

readonly buffer Places { vec4 places[]; };
readonly buffer Paths { vec4 paths[]; };
buffer Pairs { Pair pairs[]; };
// In no order, so whatever sums over it must not depend on one.
writeonly buffer Pressed { uint pressed[]; };
buffer PressedCount { uint pressed_count; };
// For each node, its weights in pressed pairs, each rounded up to a whole number of these steps.
buffer Crowds { uint crowds[]; };
layout(constant_id = 0) const float CROWD_STEPS = 1;

// Gives a pair the plane of an approach, and a gap beyond `clearance`.
void set_plane(uint index, inout Pair pair, Approach found, mat3 start, float clearance) {
    pairs[index].weights = pair.weights = weights_at(found.at, is_between_edges(pair));
    pairs[index].normal = pair.normal = found.normal;
    pairs[index].gap = pair.gap = dot(found.normal, start * vec3(1, found.at)) - clearance;
}

void press(uint index, Pair pair) {
    pressed[atomicAdd(pressed_count, 1)] = index;
    uvec4 crowd = uvec4(ceil(min(abs(pair.weights), 1) * CROWD_STEPS));
    for (int corner = 0; corner < 4; corner++) atomicAdd(crowds[pair.nodes[corner]], crowd[corner]);
}
