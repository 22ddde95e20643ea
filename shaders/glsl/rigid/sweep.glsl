// The `main` of a kernel that visits the bodies of one layer. Declare `layers`, `stacked` and `depth`,
// and define `void visit(uint body, uint layer)`.
#include <passflow/each.glsl>

// The layers that the sweep has passed, before the last few.
readonly buffer Passed { uint passed; };
layout(push_constant) uniform Constants { uint ahead; uint iterations; };

void visit(uint body, uint layer);

void each(uint lane) {
    uint layer = passed + ahead;
#ifdef DOWNWARD
    if (layer >= depth) return;
    layer = depth - 1 - layer;
#endif
    if (layer >= layers.length()) return;
    uvec2 span = layers[layer];
    for (uint at = lane; at < span.y; at += pass_count()) visit(stacked[span.x + at], layer);
}
