// The `main` of a kernel that visits the bodies of one layer, or with `ONE_GROUP` of `ahead` layers. Declare `layers`,
// `stacked` and `depth`, and define `void visit(uint body, uint layer)`.
#include "one_group.glsl"
#ifdef ONE_GROUP
layout(local_size_x = LANES) in;
#else
#include <passflow/each.glsl>
#endif

// The layers that the sweep has passed, before the last few.
readonly buffer Passed { float passed; };
layout(push_constant) uniform Constants { uint ahead; uint iterations; uint stretch; };

void visit(uint body, uint layer);

// The first so many of a workgroup may have a body of this layer.
uint busy_lanes;

// A partition's layers begin at `first`.
void visit_layer(uint first, uint layer, uint lane, uint lanes) {
#ifdef DOWNWARD
    if (layer >= depth) return;
    layer = depth - 1 - layer;
#endif
    if (layer >= stretch) return;
    uvec2 span = layers[first + layer];
    busy_lanes = min(span.y, gl_WorkGroupSize.x);
    for (uint at = lane; at < span.y; at += lanes) visit(stacked[span.x + at], first + layer);
}

#ifdef ONE_GROUP
void main() {
    for (uint stage = 0; stage < ahead; stage++) {
        visit_layer(gl_WorkGroupID.x * stretch, uint(passed) + stage, gl_LocalInvocationID.x, LANES);
        end_stage();
    }
}
#else
void each(uint lane) {
    visit_layer(0, uint(passed) + ahead, lane, pass_count());
}
#endif
