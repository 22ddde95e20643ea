// Fast sweeping works on magnitudes, in tiles of 4³ cells. A value that is fixed has its sign bit set.
const int TILE = 4;

ivec3 tile_counts() {
    return (grid.cells + TILE - 1) / TILE;
}

uint tile_index(ivec3 tile) {
    ivec3 counts = tile_counts(), at = clamp(tile, ivec3(0), counts - 1);
    return at.x + counts.x * (at.y + counts.y * at.z);
}
