// One workgroup moves a block of keys and values to their places by one digit, keeping their order.
#version 450
#include "digits.glsl"

readonly buffer Values { uint values[]; };
readonly buffer Starts { uint starts[]; };
writeonly buffer SortedKeys { uint sorted_keys[]; };
writeonly buffer SortedValues { uint sorted_values[]; };

void main() {
    if (pass_group_is_surplus() || is_block_empty()) return;
    count_digits();
    uint lane = gl_LocalInvocationID.x;
    if (lane < DIGITS) {
        uint place = starts[table_index(lane)];
        for (uint other = 0; other < GROUP_SIZE; other++) {
            uint count = counts[lane][other];
            counts[lane][other] = place;
            place += count;
        }
    }
    barrier();

    uvec2 own = own_items(key_count);
    for (uint i = own.x; i < own.y; i++) {
        uint place = counts[digit_of(keys[i])][lane]++;
        sorted_keys[place] = keys[i];
        sorted_values[place] = values[i];
    }
}
