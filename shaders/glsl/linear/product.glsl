// A row of a sparse matrix times the buffer `x`, which the including kernel declares first.
#include "rows.glsl"

readonly buffer Columns { uint columns[]; };
readonly buffer Entries { float entries[]; };

// The sum over the slots from `first` to `end`, with `offset` taken from each element of x.
Value product(uint first, uint end, Value offset) {
    Value sum = Value(0);
    for (uint slot = first; slot < end; slot += SLICE) {
        sum += times(LOAD_BLOCK(entries, slot), x[columns[slot]] - offset);
    }
    return sum;
}
