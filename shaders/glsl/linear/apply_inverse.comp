// One invocation multiplies a row of an inverted diagonal block by its part of a vector.
#version 450
#include <passflow/each.glsl>
#include "block.glsl"

readonly buffer Inverses { float inverses[]; };
readonly buffer Rhs { Value rhs[]; };
writeonly buffer X { Value x[]; };
layout(push_constant) uniform Constants { uint size; };

void each(uint row) {
    uint first_row = row - row % size;
    Value sum = Value(0);
    for (uint column = 0; column < size; column++) {
        sum += times(LOAD_BLOCK(inverses, column * pass_count() + row), rhs[first_row + column]);
    }
    x[row] = sum;
}
