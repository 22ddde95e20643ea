// The bodies of one height in an island.
#extension GL_EXT_control_flow_attributes : require
#include <passflow/fixed_point.glsl>

struct Layer {
    // The bits of the largest of each of their terms, and the sums of those in fixed point. The terms are in `sum_layers.comp`.
    uvec4 bounds[4];
    ivec4 sums[4];
    uint count;
    // A linked list of a sample of them, in which each is its number plus one.
    uint head;
};

float range_of(uint bound, uint count) {
    return max(uintBitsToFloat(bound) * count, 1e-20);
}

mat4 sums_of(Layer layer) {
    mat4 sums;
    [[unroll]] for (int i = 0; i < 16; i++) {
        sums[i / 4][i % 4] = from_fixed(layer.sums[i / 4][i % 4], range_of(layer.bounds[i / 4][i % 4], layer.count));
    }
    return sums;
}
