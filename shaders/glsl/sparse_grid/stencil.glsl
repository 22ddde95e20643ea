// Where the 3³ nodes of a cell are kept. They lie in 2³ tiles at most.
#extension GL_EXT_control_flow_attributes : require
#include "layout.glsl"

// For each tile: where its cells' lists start among those in use, and where its nodes do. Zero is none.
readonly buffer PassflowTileTable { uvec2 passflow_tile_table[]; };

uint passflow_tile_start(int x, int y, int z) {
    return passflow_tile_table[passflow_tile_index(ivec3(x, y, z))].y - 1;
}

// With x fastest.
uint[27] passflow_stencil(ivec3 first) {
    ivec3 low = first >> 2, high = (first + 2) >> 2;
    bvec3 is_middle_high = equal(first & 3, ivec3(3));
    uvec3 rows[2][2];
    [[unroll]] for (int at = 0; at < 4; at++) {
        int y = at % 2 == 0 ? low.y : high.y, z = at / 2 == 0 ? low.z : high.z;
        uint from = passflow_tile_start(low.x, y, z), to = passflow_tile_start(high.x, y, z);
        rows[at / 2][at % 2] = uvec3(from, is_middle_high.x ? to : from, to);
    }
    uint indices[27];
    [[unroll]] for (int at = 0; at < 27; at++) {
        ivec3 offset = ivec3(at % 3, at / 3 % 3, at / 9);
        bool is_y_high = offset.y == 2 || offset.y == 1 && is_middle_high.y, is_z_high = offset.z == 2 || offset.z == 1 && is_middle_high.z;
        uvec3 row = mix(mix(rows[0][0], rows[0][1], bvec3(is_y_high)), mix(rows[1][0], rows[1][1], bvec3(is_y_high)), bvec3(is_z_high));
        indices[at] = row[offset.x] + passflow_within_tile(first + offset);
    }
    return indices;
}
