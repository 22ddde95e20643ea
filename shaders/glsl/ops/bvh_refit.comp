// One invocation fits a node's box around the items and the earlier stages' nodes below it. With
// `TOP`, one workgroup takes all the last stages in turn.
#version 450
#include <passflow/index.glsl>
#include "bvh.glsl"

#if defined(TOP) && defined(PASSFLOW_WIDE)
layout(local_size_x = 256) in;
#else
layout(local_size_x = 64) in;
#endif

readonly buffer Staged { uint staged[]; };
readonly buffer Boxes { SweptBox boxes[]; };
#ifdef TOP
coherent
#endif
buffer Fitted { SweptBox fitted[]; };
layout(push_constant) uniform Constants { uint first; };

SweptBox around(SweptBox a, SweptBox b) {
    return SweptBox(
        min(a.start_low, b.start_low), max(a.start_high, b.start_high),
        min(a.end_low, b.end_low), max(a.end_high, b.end_high));
}

void fit(uint node) {
    Link own = links[node];
    SweptBox box = SweptBox(vec4(1e30), vec4(-1e30), vec4(1e30), vec4(-1e30));
    for (uint at = node; at < own.after;) {
        Link link = links[at];
        bool is_fitted = link.stage < own.stage;
        if (is_fitted) box = around(box, fitted[at]);
        else if (link.item != NO_ITEM) box = around(box, boxes[link.item]);
        at = is_fitted ? link.after : at + 1;
    }
    fitted[node] = box;
}

void main() {
    uint at = first + passflow_row_index();
#ifdef TOP
    uint end = staged.length();
    for (uint stage = links[staged[first]].stage; stage <= links[staged[end - 1]].stage; stage++) {
        for (; at < end && links[staged[at]].stage == stage; at += gl_WorkGroupSize.x) fit(staged[at]);
        groupMemoryBarrier();
        barrier();
    }
#else
    if (passflow_row_index() < pass_count()) fit(staged[at]);
#endif
}
