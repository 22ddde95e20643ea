// The `each` of a kernel in which one invocation sums the terms of a short run of items.
// Define `Total term(uint item)`.
#include <passflow/each.glsl>

readonly buffer RunStarts { uint run_starts[]; };
readonly buffer Items { uint items[]; };
writeonly buffer Totals { Total totals[]; };

Total term(uint item);

void each(uint run) {
    Total total = Total(0);
    for (uint at = run_starts[run], end = run_starts[run + 1]; at < end; at++) total += term(items[at]);
    totals[run] = total;
}
