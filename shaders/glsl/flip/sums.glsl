// The ranges of the sums that particles scatter.
#ifndef SUMS_GLSL
#define SUMS_GLSL
#include <passflow/fixed_point.glsl>

// In cells' volumes. Without the density projection, liquid can bunch far beyond one.
const float VOLUME_RANGE = 1024;

// A slot's three, which are packed.
#define SUMS(three) ivec3(three[0], three[1], three[2])

float momentum_range(float top_speed) {
    return VOLUME_RANGE * exp2(ceil(log2(max(top_speed, 1e-6))));
}

float cells_in(float volume) {
    return volume / (grid.cell_size * grid.cell_size * grid.cell_size);
}

#endif
