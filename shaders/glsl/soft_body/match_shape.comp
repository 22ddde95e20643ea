// One invocation pulls a tet toward its rest shape under the rotation that fits best, and then
// toward its rest volume.
#version 450
#define SHAPE_ROWS 1
#include <passflow/svd.glsl>
#include "strain_rows.glsl"

float shape_row(uint, mat3 f, out mat3 slope) {
    Svd parts = svd(f);
    float miss = length(parts.sigma - 1);
    slope = parts.u * diagonal_matrix((parts.sigma - 1) / max(miss, 1e-12)) * transpose(parts.v);
    return miss;
}
