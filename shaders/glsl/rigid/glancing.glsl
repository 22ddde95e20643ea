// Whether a manifold is the one point at which a sphere or a capsule meets its like, or a box.
bool is_glancing(Manifold manifold, Geometry own, Geometry others) {
    // A compound has no facets of its own.
    bool are_whole = min(own.facets.y - own.facets.x, others.facets.y - others.facets.x) > 0;
    return manifold.count == 1 && own.kind == BLOCK && others.kind == BLOCK && are_whole && own.rounding + others.rounding > 0;
}
