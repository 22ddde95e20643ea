// The `main` of a kernel whose workgroups each combine a block of terms into one partial result.
// Define `Total term(uint index)`. The order is fixed, so the same input gives the same bits.
#include "blocks.glsl"

writeonly buffer Partials { Total partials[]; };
layout(push_constant) uniform Constants { uint term_count; };

#ifndef COMBINE
#define COMBINE(a, b) ((a) + (b))
#define IDENTITY Total(0)
#endif

Total term(uint index);

shared Total subtotals[GROUP_SIZE];

void main() {
    if (pass_group_is_surplus()) return;
    uint lane = gl_LocalInvocationID.x;
    uint first = pass_group() * GROUP_SIZE * ITEMS_PER_INVOCATION;
    uint end = min(first + GROUP_SIZE * ITEMS_PER_INVOCATION, term_count);
    Total total = IDENTITY;
    for (uint index = first + lane; index < end; index += GROUP_SIZE) {
        Total next = term(index);
        total = COMBINE(total, next);
    }

    // Two rounds of eight need a third of the barriers of a binary tree.
    subtotals[lane] = total;
    barrier();
    if (lane < 8) {
        for (uint other = lane + 8; other < GROUP_SIZE; other += 8) {
            total = COMBINE(total, subtotals[other]);
        }
        subtotals[lane] = total;
    }
    barrier();
    if (lane == 0) {
        for (uint other = 1; other < 8; other++) total = COMBINE(total, subtotals[other]);
        partials[pass_group()] = total;
    }
}
