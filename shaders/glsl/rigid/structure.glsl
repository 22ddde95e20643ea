// How the bodies of an island hold each other up. It is kept at the island's root.
struct Structure {
    uint bodies;
    // The manifolds by which two of them press on each other at a slant, and not face to face.
    uint wedges;
    // The greatest stack height, and more under a body that is far heavier than its support.
    uint depth;
    // The bodies that are at rest with no stack height, as the crown of an arch is.
    uint spanning;
    // Whether any body is in no column, and whether any stands on several others or spans a gap.
    uint has_braces;
    uint has_cycles;
    // Whether any moved more than a little in the last substep, against what carries it.
    uint is_moving;
    // The sum of the shares of their weights that are in velocity residuals and not in impulses, in thousandths.
    int unfelt;
};

// A smaller pile is solved as masonry is.
const uint LEAST_HEAP = 100;

bool is_heap(Structure structure) {
    return structure.bodies >= LEAST_HEAP && structure.wedges >= structure.bodies / 4;
}

// Walls, towers and the like.
bool is_masonry(Structure structure) {
    return structure.has_cycles != 0 && !is_heap(structure);
}
