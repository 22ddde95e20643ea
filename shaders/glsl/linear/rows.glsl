// The rows of a sparse matrix in sliced ELL form: see `pattern.rs`.
#ifndef ROWS_GLSL
#define ROWS_GLSL
#include "block.glsl"

// From one entry of a row to the next.
const uint SLICE = 32;

// Its slots hold its own node's entries, then those of earlier colours, then the rest.
struct Row {
    uint index;
    uint first;
    uint earlier_end;
    uint end;
};

readonly buffer Rows { Row rows[]; };

#endif
