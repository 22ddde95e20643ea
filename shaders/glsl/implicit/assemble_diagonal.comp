// One invocation completes a row of the matrix. Elastic forces ignore translation, so the row
// must sum to the vertex's inertia and contact springs.
#version 450
#include <passflow/each.glsl>
#include "../linear/rows.glsl"
#include "../ops/unroll.glsl"

readonly buffer Loads { vec4 loads[]; };
readonly buffer Springs { float springs[]; };
#ifdef COUPLED
readonly buffer Coupled { float coupled[]; };
#endif
buffer Entries { float entries[]; };
writeonly buffer RowSums { float row_sums[]; };

// A stiff body's inertia is below the rounding of its diagonal. This keeps the preconditioner
// definite; products use the row sums, and do not see it.
const float INFLATION = 5e-7;

void each(uint place) {
    Row row = rows[place];
    float inertia = loads[row.index].w;
    Block sum = inertia > 0 ? Block(inertia) + LOAD_BLOCK(springs, row.index) : Block(1);
    STORE_BLOCK(row_sums, row.index, sum);
    UNROLLED(slot, row.first + SLICE, row.end, SLICE, sum -= mask * LOAD_BLOCK(entries, slot))
#if defined(COUPLED) && defined(MAT3_BLOCKS)
    sum += LOAD_BLOCK(coupled, row.index);
#elif defined(COUPLED)
    sum += coupled[9 * row.index] + coupled[9 * row.index + 4] + coupled[9 * row.index + 8];
#endif
    STORE_BLOCK(entries, row.first, inflated(sum, INFLATION));
}
