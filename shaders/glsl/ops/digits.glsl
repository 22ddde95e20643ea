// One round of a radix sort. Its table has a row for each digit and a column for each block, so
// that a scan of the table gives the place of each block's first key with each digit.
#include "blocks.glsl"

const uint DIGITS = 16;

readonly buffer Keys { uint keys[]; };
#ifdef COUNTED
readonly buffer KeyCount { uint key_count; };
#else
#define key_count keys.length()
#endif
layout(push_constant) uniform Constants { uint shift; uint mask; };

shared uint counts[DIGITS][GROUP_SIZE];

uint digit_of(uint key) {
    return (key >> shift) & mask;
}

uint table_index(uint digit) {
    return digit * (pass_count() / GROUP_SIZE) + pass_group();
}

bool is_block_empty() {
    return pass_group() * GROUP_SIZE * ITEMS_PER_INVOCATION >= key_count;
}

// Counts the digits among each invocation's keys.
void count_digits() {
    uint lane = gl_LocalInvocationID.x;
    for (uint digit = 0; digit < DIGITS; digit++) counts[digit][lane] = 0;
    uvec2 own = own_items(key_count);
    for (uint i = own.x; i < own.y; i++) counts[digit_of(keys[i])][lane] += 1;
    barrier();
}
