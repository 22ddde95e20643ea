// Finds the items that meet a leaf's, among those after it. Define `void meet(uint item)`.
#include "bvh.glsl"

// Its walk goes from the node `first_other` to `end`.
struct Leaf { uint node; uint item; uint first_other; uint end; };

readonly buffer Leaves { Leaf leaves[]; };
readonly buffer Fitted { SweptBox fitted[]; };

void meet(uint item);

void walk_from(Leaf leaf) {
    SweptBox own = fitted[leaf.node];
    for (uint at = leaf.first_other; at < leaf.end;) {
        bool meets = boxes_meet(own, fitted[at]);
        Link link = links[at];
        if (meets && link.item != NO_ITEM) meet(link.item);
        at = meets ? at + 1 : link.after;
    }
}
