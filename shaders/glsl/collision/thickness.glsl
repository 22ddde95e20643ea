// The distance that two features keep.
#include "node.glsl"
#include "sweep.glsl"

// Within one body, features keep at most half their distance at rest, so that it is not blown up.
float thickness_of(uvec4 at, bool is_edges) {
    float thickness = nodes[at.x].radius + nodes[at.w].radius;
    if (nodes[at.x].body != nodes[at.w].body) return thickness;
    mat3 rest = shape_of(nodes[at.x].rest, nodes[at.y].rest, nodes[at.z].rest, nodes[at.w].rest, is_edges);
    return min(thickness, max(0.5 * distance_of(rest, is_edges), 0.2 * least(OF_FOUR(fineness, at))));
}
