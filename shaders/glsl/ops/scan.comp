// One workgroup turns a block of counts into the sums of all that come before each.
#version 450
#include "blocks.glsl"
#include "unroll.glsl"

readonly buffer X { uint x[]; };
// The sum of all earlier blocks is that of `per_block` of these for each. If that is zero, it is
// the block's own element.
readonly buffer Earlier { uint earlier[]; };
writeonly buffer Sums { uint sums[]; };
writeonly buffer Total { uint total; };
layout(push_constant) uniform Constants { uint count; uint per_block; };

// Of this block's counts in x, and of the earlier ones in y.
shared uvec2 subtotals[GROUP_SIZE];
shared uvec2 eighths[8];

void main() {
    if (pass_group_is_surplus()) return;
    uint lane = gl_LocalInvocationID.x, block = pass_group();
    uvec2 own = own_items(count), sum = uvec2(0);
    UNROLLED(i, own.x, own.y, 1, sum.x += uint(mask) * x[i])
    for (uint i = lane; i < block * per_block; i += GROUP_SIZE) sum.y += earlier[i];
    subtotals[lane] = sum;
    barrier();

    uvec2 in_eighth = uvec2(0);
    for (uint other = lane - lane % 8; other < lane; other++) in_eighth += subtotals[other];
    if (lane % 8 == 7) eighths[lane / 8] = in_eighth + sum;
    barrier();
    uint before = in_eighth.x + (per_block == 0 ? earlier[block] : 0);
    for (uint eighth = 0; eighth < 8; eighth++) {
        uvec2 part = eighths[eighth];
        before += part.y + (eighth < lane / 8 ? part.x : 0);
    }

    for (uint i = own.x; i < own.y; i++) {
        sums[i] = before;
        before += x[i];
    }
    if (passflow_row_index() == pass_count() - 1) total = before;
}
