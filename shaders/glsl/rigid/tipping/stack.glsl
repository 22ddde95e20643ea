// An island's layers, each of which has a slot in some lists.

// Kept at the island's root.
struct Stack {
    // Its greatest height, and the slot of height 1.
    uint depth;
    uint first;
    // The height of the interface that gains most by tipping, under the upper bits of that gain.
    uint best;
    // The bits of the share of that motion which contacts forbid.
    uint blocked;
};

const uint HEIGHT_MASK = 0xffff;
