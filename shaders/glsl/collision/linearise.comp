// One invocation gives a pair its plane, and lists it if it presses. The plane is that of the end of
// the path, or of the moment when the features first come too near, so it knows their true sides.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"
#include "backstop.glsl"
#include "press.glsl"

// The whole step, and the substep at whose end the paths are.
readonly buffer Whole { Clock whole; };
readonly buffer Now { Clock now; };
// Whether they press in the implicit solve, or else in a short substep.
layout(push_constant) uniform Constants { uint is_implicit; };

// In clearances. An implicit step's line search looks at the pairs that are in sight, which must reach
// further than a multiplier can throw them.
const float TOO_NEAR = 0.4, SIGHT = 8;

// The nearest points of parallel edges jump from end to end, and Newton's method would cycle. So, as in
// Li et al. (2020), they give way, and leave the load to their ends.
float mollifier(mat3 edges) {
    float sine = length(cross(edges[1], edges[2])) / max(length(edges[1]) * length(edges[2]), 1e-30);
    return edges[1] == vec3(0) || edges[2] == vec3(0) ? 1 : mix(0.4, 1, min(sine / 0.15, 1));
}

void each(uint index) {
    Pair pair = pairs[index];
    // The step's short substeps each add to it.
    if (is_implicit == 0 && is_first_of(whole, now) && takes_short_steps(pair.nodes)) pairs[index].force = vec3(0);
    if (is_pull(pair)) {
        pairs[index].gap = pair.gap = -pair.clearance * (now.end - whole.start) / (whole.end - whole.start);
    } else {
        bool is_edges = is_between_edges(pair);
        mat3 start = SHAPE_OF(places, pair.nodes, is_edges), motion = SHAPE_OF(paths, pair.nodes, is_edges);
        float reach = (is_implicit != 0 ? SIGHT : 1) * pair.clearance, rounding = rounding_of(pair.nodes);
        Approach found = approach(start, motion, is_edges, rounding, reach, TOO_NEAR * pair.clearance, 0.5);
        if (!found.is_near || distance_of(start, is_edges) - rounding < touching_distance(pair, places[pair.nodes.x].xyz)) {
            pairs[index].gap = FAR;
            if (is_implicit != 0) pairs[index].pressure = 0;
            return;
        }
        set_plane(index, pair, found, start, pair.clearance * (is_edges ? mollifier(start) : 1) + rounding);
    }
    float depth = strain_after(pair, RELATIVE(paths, pair)).depth;
    if (is_implicit == 0) {
        if (depth > 0 && moves_kind(pair.nodes, pair.weights, 0)) press(index, pair);
    } else if ((depth > depth_allowed(pair) || pair.pressure > 0) && is_in_solve(pair)) {
        press(index, pair);
    }
}
