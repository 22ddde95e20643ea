// The manifolds of the last substep.
#include "lists.glsl"

readonly buffer Earlier { Manifold earlier[]; };

uint find_earlier(uint body, uint key, uint parts) {
    uint low = starts[body], high = starts[body + 1], end = high;
    while (low < high) {
        uint middle = (low + high) / 2;
        Entry entry = entries[middle];
        if (entry.partner < key || entry.partner == key && earlier[entry.manifold].parts < parts) low = middle + 1;
        else high = middle;
    }
    return low < end && entries[low].partner == key && earlier[entries[low].manifold].parts == parts ? entries[low].manifold : NONE;
}
