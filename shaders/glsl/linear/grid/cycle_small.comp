// One workgroup runs a V-cycle over all the small levels, with red-black Gauss-Seidel.
#version 450
#include "small_levels.glsl"

readonly buffer Couplings { vec4 couplings[][COUPLINGS]; };
// The first level's is given.
coherent buffer Rhs { vec4 rhs[]; };
coherent buffer X { vec4 x[]; };
#ifdef PASSFLOW_WIDE
// As long as `SMALL` in `grid.rs` allows. Most stages have little to do but wait for their loads.
shared vec4 values[2 * 1024];
#else
#define values x
#endif
#include "rows.glsl"

// Of single colours, on the way down and again on the way up.
const uint HALF_SWEEPS = 4;

vec4 x_at(ivec3 block, uint colour) {
    return values[2 * block_index(block) + colour];
}

void relax(ivec3 block, uint colour) {
    uint half_block = 2 * block_index(block) + colour;
    vec4 wanted = rhs[half_block];
    Rows rows = rows_of(block, colour);
    if (rows.diagonal != vec4(0)) values[half_block] += over(wanted - rows.product, rows.diagonal);
}

// Black was relaxed last, so only red has a residual.
void restrict_block(ivec3 block) {
    float residual = 0;
    if (has_block(block)) {
        Rows rows = rows_of(block, RED);
        residual = dot(rhs[2 * block_index(block)] - rows.product, sign(rows.diagonal));
    }
    uint unknown = coarse_unknown(block);
    rhs[coarse_start() + unknown / 4][unknown % 4] = residual;
}

// Black is relaxed next, from red alone.
void prolong(ivec3 block) {
    uint unknown = coarse_unknown(block);
    values[2 * block_index(block)] += values[coarse_start() + unknown / 4][unknown % 4];
}

void main() {
    uint last = last_level();
#ifdef PASSFLOW_WIDE
    for (uint i = gl_LocalInvocationID.x; i < x.length(); i += gl_WorkGroupSize.x) values[i] = vec4(0);
    barrier();
#endif
    for (uint visit = 0; visit < 2 * last + 2; visit++) {
        bool is_down = visit <= last;
        uint level = is_down ? visit : 2 * last + 1 - visit;
        go_to_level(level);
        if (!is_down && level < last) FOR_BLOCKS(blocks, prolong(block));
        for (uint round = 0; round < HALF_SWEEPS; round++) FOR_BLOCKS(blocks, relax(block, (round + uint(!is_down)) % 2));
        if (is_down && level < last) FOR_BLOCKS(2 * coarse_blocks(), restrict_block(block));
    }
#ifdef PASSFLOW_WIDE
    for (uint i = gl_LocalInvocationID.x; i < x.length(); i += gl_WorkGroupSize.x) x[i] = values[i];
#endif
}
