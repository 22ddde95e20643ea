// The distance that two features keep.
#include "node.glsl"
#include "sweep.glsl"

// Cloth's vertices keep its radius from colliders. Its edges and faces keep this share of that, so that
// they press only where a collider is too sharp for the vertices. A solid's vertices touch colliders, so its
// copy of their edges lies their own radius within them.
const float COLLIDER_SHARE = 0.7;

// Within one body, features keep at most half their distance at rest, so that it is not blown up. Those of a
// carried surface that touch at rest lie in the same tets, and keep none.
float thickness_of(Node a, Node b, Node c, Node d, bool is_edges) {
    float thickness = a.radius + d.radius;
    if (a.collider + d.collider != 0) {
        return COLLIDER_SHARE * (a.wireframe == OF_CLOTH ? thickness : a.collider != 0 ? a.radius : d.radius);
    }
    if (a.body != d.body || a.piece != d.piece) return thickness;
    float at_rest = distance_of(shape_of(a.rest, b.rest, c.rest, d.rest, is_edges), is_edges);
    float kept = min(thickness, max(0.5 * at_rest, 0.2 * least(vec4(a.fineness, b.fineness, c.fineness, d.fineness))));
    return a.piece == CARRIED && kept > 0.75 * at_rest ? 0 : kept;
}
