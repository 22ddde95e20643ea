// One invocation turns a joint into the problem of correcting overlaps, in which nothing drives it.
#version 450
#include <passflow/each.glsl>
#include "frame.glsl"
#include "node.glsl"
#include "progress.glsl"

buffer Frames { Frame frames[]; };
buffer Nodes { Node nodes[]; };
buffer Progresses { Progress progresses[]; };

void each(uint index) {
    if (index < progresses.length() && progresses[index].activity == PAUSED) progresses[index].activity = TOUCHED;
    frames[index].drives = frames[index].curvatures = frames[index].impulses = frames[index].priors = Rows(0);
    if (index >= nodes.length()) return;
    nodes[index].base = nodes[index].memory = nodes[index].offset = STILL;
    for (uint k = 0; k < nodes[index].count; k++) nodes[index].freedoms[k].drive = 0;
}
