// One invocation sums one float of an entry, or of a row, over its terms. It keeps what each addition rounds away,
// since a row's terms may nearly cancel.
#version 450
#include <passflow/each.glsl>

readonly buffer Starts { uint starts[]; };
readonly buffer Terms { uint terms[]; };
readonly buffer Values { float values[]; };
writeonly buffer Sums { float sums[]; };
layout(constant_id = 0) const uint FLOATS = 1;

void each(uint index) {
    precise float sum = 0, lost = 0;
    for (uint at = starts[index / FLOATS], end = starts[index / FLOATS + 1]; at < end; at++) {
        precise float term = values[FLOATS * terms[at] + index % FLOATS], next = sum + term, taken = next - sum;
        lost += (sum - (next - taken)) + (term - taken), sum = next;
    }
    sums[index] = sum + lost;
}
