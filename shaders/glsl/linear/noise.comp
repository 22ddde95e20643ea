// One invocation gives a row a fixed pseudo-random value, or zero if it is coupled to no other.
#version 450
#include <passflow/each.glsl>
#include "rows.glsl"

readonly buffer Entries { float entries[]; };
writeonly buffer Noise { Value noise[]; };

void each(uint place) {
    Row row = rows[place];
    uvec4 bits = 4 * row.index + uvec4(1, 2, 3, 4);
    for (uint mixes = 0; mixes < 3; mixes++) bits = (bits ^ (bits >> 15)) * 2654435761u;
    Value value = Value(vec4(bits >> 8) / (1 << 23) - 1);

    // In proportion to the root of the diagonal, so that stiff and soft rows count alike.
    float size = sqrt(abs(float(LOAD_BLOCK(entries, row.first + row.index % NODE_ROWS * SLICE))));
    noise[row.index] = row.end - row.first > NODE_ROWS * SLICE ? size * value : Value(0);
}
