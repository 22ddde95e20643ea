// A row of a sparse matrix times the buffer `x`, which the including kernel declares first.
#include "../ops/unroll.glsl"
#include "row.glsl"

readonly buffer Columns { uint columns[]; };
readonly buffer Entries { float entries[]; };

// The sum over the slots from `first` to `end`, `stride` apart, with `offset` taken from each element of x.
Value product(uint first, uint end, uint stride, Value offset) {
    Value sum = Value(0);
    UNROLLED(slot, first, end, stride, sum += mask * times(LOAD_BLOCK(entries, slot), x[columns[slot]] - offset))
    return sum;
}
