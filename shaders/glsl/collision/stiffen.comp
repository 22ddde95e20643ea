// One invocation notes the force that the linear solve predicts for a spring, and makes its nodes
// firmer if that leaves it too deep.
#version 450
#include <passflow/each.glsl>
#include "firmness.glsl"
#include "spring.glsl"

buffer Pairs { Pair pairs[]; };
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
    pairs[pressed[i]].pressure = spring.stiffness * max(depth, 0);
    if (is_pull(pair) || !(depth > TOO_DEEP * pair.clearance)) return;
    float wanted = 2 * spring.stiffness * min(depth / (AIMED_DEPTH * pair.clearance), MOST_GROWTH);
    uint bits = floatBitsToUint(min(wanted, most_firmness()));
    for (int corner = 0; corner < 4; corner++) {
        if (pair.weights[corner] != 0) atomicMax(firmness[pair.nodes[corner]], bits);
    }
}
