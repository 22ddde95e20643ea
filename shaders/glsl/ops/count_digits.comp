// One workgroup counts each digit in a block of keys.
#version 450
#include "digits.glsl"

writeonly buffer Table { uint table[]; };

void main() {
    if (pass_group_is_surplus()) return;
    uint digit = gl_LocalInvocationID.x;
    if (is_block_empty()) {
        if (digit < DIGITS) table[table_index(digit)] = 0;
        return;
    }
    count_digits();
    if (digit >= DIGITS) return;
    uint total = 0;
    for (uint lane = 0; lane < GROUP_SIZE; lane++) total += counts[digit][lane];
    table[table_index(digit)] = total;
}
