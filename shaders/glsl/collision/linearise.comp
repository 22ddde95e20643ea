// One invocation gives a pair its plane, and lists it if it presses. The plane is that of the end of
// the path, or of the moment when the features first come too near, so it knows their true sides.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"
#include "press.glsl"

// The whole step, and the substep at whose end the paths are.
readonly buffer Whole { Clock whole; };
readonly buffer Now { Clock now; };
// Only pairs that have a free node of this kind press.
layout(push_constant) uniform Constants { uint is_implicit; };

const float TOO_NEAR = 0.4;
// Further than any path.
const float FAR = 1e15;

void each(uint index) {
    Pair pair = pairs[index];
    if (is_pull(pair)) {
        pairs[index].gap = pair.gap = -pair.clearance * (now.end - whole.start) / (whole.end - whole.start);
    } else {
        bool is_edges = is_between_edges(pair);
        mat3 start = SHAPE_OF(places, pair.nodes, is_edges), motion = SHAPE_OF(paths, pair.nodes, is_edges);
        Approach found = approach(start, motion, is_edges, pair.clearance, TOO_NEAR * pair.clearance, 0.5);
        if (!found.is_near || distance_of(start, is_edges) < touching_distance(pair, places[pair.nodes.x].xyz)) {
            pairs[index].gap = FAR;
            return;
        }
        set_plane(index, pair, found, start, pair.clearance);
    }
    if (strain_after(pair, RELATIVE(paths, pair)).depth <= 0) return;
    vec4 is_kind = vec4(equal(OF_FOUR(is_implicit, pair.nodes), vec4(is_implicit)));
    if (dot(is_kind * OF_FOUR(mobility, pair.nodes), abs(pair.weights)) > 0) press(index, pair);
}
