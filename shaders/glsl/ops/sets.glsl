// Disjoint sets of nodes, which many invocations may join at once. A set's root is its first node,
// whatever the order of the joins.

coherent buffer Parents { uint parents[]; };

uint root_of(uint node) {
    for (uint parent = parents[node]; parent != node; parent = parents[node]) {
        uint grandparent = parents[parent];
        if (grandparent != parent) atomicMin(parents[node], grandparent);
        node = grandparent;
    }
    return node;
}

void join(uint a, uint b) {
    for (a = root_of(a), b = root_of(b); a != b; a = root_of(a), b = root_of(b)) {
        atomicCompSwap(parents[max(a, b)], max(a, b), min(a, b));
    }
}
