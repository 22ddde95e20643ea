// One invocation lists a pair unless its features are proved not to meet along their paths.
#version 450
#include <passflow/each.glsl>
#include "press.glsl"

// In thicknesses: how near is dangerous, where an impulse aims, and where they may come no nearer.
const float DANGER = 0.08, AIM = 0.3, LAST_STAND = 0.02;
// A zone cannot make room between two colliders, and would undo what the impulses have made. So it takes a
// pair with a collider only at this share of the usual distance.
const float PINCHED = 0.05;

layout(push_constant) uniform Constants { uint is_for_zones; };

void each(uint index) {
    Pair pair = pairs[index];
    if (is_pull(pair)) return;
    bool is_edges = is_between_edges(pair);
    mat3 start = SHAPE_OF(places, pair.nodes, is_edges), motion = SHAPE_OF(paths, pair.nodes, is_edges);
    float rounding = rounding_of(pair.nodes), apart = distance_of(start, is_edges) - rounding;
    if (motion == mat3(0) || apart < touching_distance(pair, places[pair.nodes.x].xyz)) return;
    float stop = min(DANGER * pair.thickness, apart * (apart > LAST_STAND * pair.thickness ? 0.7 : 0.99));
    if (is_for_zones != 0 && nodes[pair.nodes.x].collider + nodes[pair.nodes.w].collider != 0) stop *= PINCHED;
    Approach found = approach(start, motion, is_edges, rounding, stop, stop, 1);
    // Pins go where they are told, even through each other.
    if (!found.has_stopped || OF_FOUR(mobility, pair.nodes) == vec4(0)) return;
    set_plane(index, pair, found, start, min(AIM * pair.thickness, 4 * apart) + rounding);
    press(index, pair);
}
