// One invocation makes a spring's nodes firmer, if the linear solve would leave it too deep.
#version 450
#include <passflow/each.glsl>
#include "firmness.glsl"
#include "spring.glsl"

readonly buffer Pairs { Pair pairs[]; };
readonly buffer Pressed { uint pressed[]; };
readonly buffer Springs { Spring springs[]; };
readonly buffer Changes { vec4 changes[]; };
// Positive floats, which are ordered as their bits are.
buffer Firmness { uint firmness[]; };

const float MOST_GROWTH = 8;

void each(uint i) {
    Pair pair = pairs[pressed[i]];
    Spring spring = springs[pressed[i]];
    float depth = spring.depth - dot(pair.normal, RELATIVE(changes, pair));
    if (is_pull(pair) || !(depth > TOO_DEEP * pair.clearance)) return;
    float wanted = 2 * spring.stiffness * min(depth / (AIMED_DEPTH * pair.clearance), MOST_GROWTH);
    for (int corner = 0; corner < 4; corner++) {
        if (pair.weights[corner] != 0) atomicMax(firmness[pair.nodes[corner]], floatBitsToUint(min(wanted, most_firmness())));
    }
}
