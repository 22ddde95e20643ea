// One invocation puts the nodes of a pair that is in danger into one zone.
#version 450
#include <passflow/each.glsl>
#include "pair.glsl"
#include "../ops/sets.glsl"

readonly buffer Pairs { Pair pairs[]; };
readonly buffer Pressed { uint pressed[]; };

void each(uint i) {
    uvec4 at = pairs[pressed[i]].nodes;
    for (int corner = 1; corner < 4; corner++) join(at.x, at[corner]);
}
