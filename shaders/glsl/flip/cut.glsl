// A cut is a cell of liquid with a coupled solid in it.
#include <passflow/mac_grid.glsl>
#include <passflow/surface.glsl>
#include "../linear/grid/blocks.glsl"

// `area` is the solid's in the cell, in faces, along its outward normal.
struct Cut { vec3 area; uint slot; Site site; };

ivec3 cell_of(Cut cut) {
    uvec3 slots = grid.cells + 1;
    return ivec3(cut.slot % slots.x, cut.slot / slots.x % slots.y, cut.slot / (slots.x * slots.y));
}

// Pressure acts through this point, so that an even one turns no body.
vec3 centre_of(Cut cut) {
    return grid.origin + grid.cell_size * (cell_of(cut) + 0.5);
}

uint unknown_of(Cut cut) {
    return unknown_of(cell_of(cut), (grid.cells + 1) / 2);
}
