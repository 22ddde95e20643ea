// The cells of an endless uniform grid, hashed into a table.
#ifndef PASSFLOW_GRID_GLSL
#define PASSFLOW_GRID_GLSL

ivec3 grid_cell(vec3 point, float cells_per_metre) {
    return ivec3(floor(clamp(point * cells_per_metre, -1e9, 1e9)));
}

// `buckets` is a power of two. Cells that are neighbours along x get neighbouring buckets.
uint grid_bucket(ivec3 cell, uint buckets) {
    uint row = uint(cell.y) * 2654435761u + uint(cell.z) * 2246822519u;
    return (uint(cell.x) + (row ^ (row >> 15))) & (buckets - 1);
}

#endif
