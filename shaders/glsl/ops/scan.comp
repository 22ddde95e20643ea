// One workgroup turns a block of counts into the sums of all that come before each.
#version 450
#include "blocks.glsl"

readonly buffer X { uint x[]; };
// The sum of all earlier blocks.
readonly buffer Offsets { uint offsets[]; };
writeonly buffer Sums { uint sums[]; };

shared uint subtotals[GROUP_SIZE];
shared uint eighths[8];

void main() {
    if (pass_group_is_surplus()) return;
    uint lane = gl_LocalInvocationID.x;
    uvec2 own = own_items(x.length());
    uint total = 0;
    for (uint i = own.x; i < own.y; i++) total += x[i];
    subtotals[lane] = total;
    barrier();

    uint before = 0;
    for (uint other = lane - lane % 8; other < lane; other++) before += subtotals[other];
    if (lane % 8 == 7) eighths[lane / 8] = before + total;
    barrier();
    for (uint eighth = 0; eighth < lane / 8; eighth++) before += eighths[eighth];

    before += offsets[pass_group()];
    for (uint i = own.x; i < own.y; i++) {
        sums[i] = before;
        before += x[i];
    }
}
