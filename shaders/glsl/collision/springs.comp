// One invocation makes a spring of a pressed pair, and enters it in its nodes' lists.
#version 450
#include <passflow/each.glsl>
#include "../ops/flags.glsl"
#include "make_spring.glsl"

readonly buffer Pairs { Pair pairs[]; };
readonly buffer Pressed { uint pressed[]; };
readonly buffer UseStarts { uint use_starts[]; };
buffer Filled { uint filled[]; };
writeonly buffer Uses { uint uses[]; };
writeonly buffer Springs { Spring springs[]; };
// As `overlap.comp` gives it, and in `w` whether a pair is too deep.
buffer Overlap { uvec4 overlap; };
// The same for the pairs with colliders, in any iteration so far.
buffer OnColliders { uvec4 on_colliders; };

// In clearances.
const float TOO_DEEP = 0.675;

void each(uint i) {
    uint index = pressed[i];
    Pair pair = pairs[index];
    for (int corner = 0; corner < 4; corner++) {
        uint node = pair.nodes[corner];
        if (pair.weights[corner] != 0) uses[use_starts[node] + atomicAdd(filled[node], 1)] = 4 * index + corner;
    }
    Spring spring = springs[index] = spring_of(pair);
    RAISE(overlap.y);
    if (nodes[pair.nodes.x].collider + nodes[pair.nodes.w].collider != 0) RAISE(on_colliders.y);
    if (spring.held < 1 && pair.friction > 0) RAISE(overlap.z);
    float depth = spring.depth - spring.shift;
    bool can_press_harder = !is_pull(pair) && pair.pressure < 0.4 * most_firmness() * depth;
    if (can_press_harder && depth > TOO_DEEP * pair.clearance) RAISE(overlap.w);
}
