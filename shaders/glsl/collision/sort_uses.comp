// One invocation puts a spring in its sorted place in each of its nodes' lists.
#version 450
#include <passflow/each.glsl>
#include "pair.glsl"
#include "uses.glsl"

readonly buffer Pairs { Pair pairs[]; };
readonly buffer Pressed { uint pressed[]; };
writeonly buffer Sorted { uint sorted[]; };

void each(uint i) {
    uint index = pressed[i];
    for (int corner = 0; corner < 4; corner++) {
        if (pairs[index].weights[corner] == 0) continue;
        uint node = pairs[index].nodes[corner], own = 4 * index + corner, place = use_starts[node];
        UNROLLED(at, place, use_starts[node + 1], 1, place += uint(mask) * uint(uses[at] < own))
        sorted[place] = own;
    }
}
