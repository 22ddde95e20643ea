// One invocation fits a node's box around the items and the earlier stages' nodes below it.
#version 450
#include <passflow/each.glsl>
#include "bvh.glsl"

readonly buffer Staged { uint staged[]; };
readonly buffer Boxes { SweptBox boxes[]; };
buffer Fitted { SweptBox fitted[]; };
layout(push_constant) uniform Constants { uint first; };

SweptBox around(SweptBox a, SweptBox b) {
    return SweptBox(
        min(a.start_low, b.start_low), max(a.start_high, b.start_high),
        min(a.end_low, b.end_low), max(a.end_high, b.end_high));
}

void each(uint i) {
    uint node = staged[first + i];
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
