// The share of each of a slot's faces that lies within the domain's walls.
vec3 within_walls(ivec3 cell) {
    vec3 sides = clamp(grid.extent - cell, 0, 1);
    return vec3(greaterThan(cell, ivec3(0))) * vec3(greaterThan(sides, vec3(0))) * sides.yzx * sides.zxy;
}
