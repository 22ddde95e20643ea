// A staggered grid. Start a pass with `MacGrid::pass`.
//
// A slot holds a cell, the three faces on its low sides, and its low corner. There is one more slot
// than cells along each axis. A place is a position in cells from the grid's origin.
#ifndef PASSFLOW_MAC_GRID_GLSL
#define PASSFLOW_MAC_GRID_GLSL
#include <passflow/rounding.glsl>

// `extent` is the domain's size in cells, so its far walls may cut the last ones.
uniform MacGrid { vec3 origin; float cell_size; ivec3 cells; vec3 extent; } grid;

const ivec3 AXES[3] = ivec3[](ivec3(1, 0, 0), ivec3(0, 1, 0), ivec3(0, 0, 1));

// The slot of a cell, or the nearest one.
uint grid_slot(ivec3 cell) {
    ivec3 at = clamp(cell, ivec3(0), grid.cells);
    return at.x + (grid.cells.x + 1) * (at.y + (grid.cells.y + 1) * at.z);
}

bool grid_has(ivec3 cell) {
    return all(lessThan(uvec3(cell), uvec3(grid.cells)));
}

vec3 grid_place(vec3 position) {
    return (position - grid.origin) / grid.cell_size;
}

// The eight samples around a place: four at the lower z, then four at the higher, with x fastest.
struct Stencil {
    uvec4 low;
    uvec4 high;
    // How far the place is from the first sample toward the last.
    vec3 share;
};

// Between a wall and the last sample, a field is constant.
Stencil grid_stencil(vec3 at, ivec3 last) {
    at = clamp(at, vec3(0), vec3(last));
    ivec3 first = max(min(nearest_whole(floor(at)), last - 1), 0);
    uint row = grid.cells.x + 1;
    uvec4 low = grid_slot(first) + uvec4(0, 1, row, row + 1);
    return Stencil(low, low + row * (grid.cells.y + 1), at - first);
}

Stencil corner_stencil(vec3 place) {
    return grid_stencil(place, grid.cells);
}

Stencil centre_stencil(vec3 place) {
    return grid_stencil(place - 0.5, grid.cells - 1);
}

Stencil face_stencil(vec3 place, int axis) {
    return grid_stencil(place - 0.5 * (1 - AXES[axis]), grid.cells - 1 + AXES[axis]);
}

// A stencil's samples, given a function or a macro that takes a slot.
#define SAMPLES(stencil, of) mat2x4( \
    of(stencil.low.x), of(stencil.low.y), of(stencil.low.z), of(stencil.low.w), \
    of(stencil.high.x), of(stencil.high.y), of(stencil.high.z), of(stencil.high.w))

// The trilinear weights of those samples.
mat2x4 stencil_weights(Stencil stencil) {
    vec3 to = stencil.share, from = 1 - to;
    return outerProduct(vec4(from.x, to.x, from.x, to.x) * vec4(from.yy, to.yy), vec2(from.z, to.z));
}

// The gradient per cell in xyz, and the interpolated value in w.
vec4 interpolate(Stencil stencil, mat2x4 samples) {
    vec3 share = stencil.share;
    vec4 plane = mix(samples[0], samples[1], share.z), rise = samples[1] - samples[0];
    vec2 line = mix(plane.xy, plane.zw, share.y), along_y = plane.zw - plane.xy, along_z = mix(rise.xy, rise.zw, share.y);
    return vec4(line.y - line.x, mix(vec3(along_y.x, along_z.x, line.x), vec3(along_y.y, along_z.y, line.y), share.x));
}

#endif
