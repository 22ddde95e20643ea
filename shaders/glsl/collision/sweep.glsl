// How near a vertex comes to a triangle, or an edge to an edge, as four nodes move in straight lines.
//
// The vectors from one feature to the other fill a triangle or a parallelogram: its `shape`, which
// is a corner and two sides. So both cases ask for the point of a shape that is nearest the origin.
#ifndef SWEEP_GLSL
#define SWEEP_GLSL
#include "nearest.glsl"

#define SHAPE_OF(array, at, is_edges) \
    shape_of(array[at.x].xyz, array[at.y].xyz, array[at.z].xyz, array[at.w].xyz, is_edges)

mat3 shape_of(vec3 a, vec3 b, vec3 c, vec3 d, bool is_edges) {
    return is_edges ? mat3(a - c, b - a, c - d) : mat3(a - b, b - c, b - d);
}

// The four nodes' shares in the vector at a place of the shape.
vec4 weights_at(vec2 at, bool is_edges) {
    return is_edges ? vec4(1 - at.x, at.x, at.y - 1, -at.y) : vec4(1, min(at.x + at.y - 1, 0), -at);
}

float distance_of(mat3 shape, bool is_edges) {
    return length(shape * vec3(1, nearest_place(shape, is_edges)));
}

vec4 corner_heights(mat3 shape, vec3 normal, bool is_edges) {
    vec3 along = normal * shape;
    return along.x + vec4(0, along.y, along.z, is_edges ? along.y + along.z : 0);
}

float least(vec4 v) {
    return min(min(v.x, v.y), min(v.z, v.w));
}

float greatest(vec4 v) {
    return -least(-v);
}

struct Approach {
    // False if they are proved to stay `reach` apart.
    bool is_near;
    // Whether they come nearer than `stop`. The rest is from that moment, or else from the end.
    bool has_stopped;
    vec2 at;
    vec3 normal;
};

const uint MAX_ADVANCES = 32;

// Conservative advancement. A plane that has the whole shape on one side proves a distance, even
// if rounding has tilted it, so no cubic is solved and parallel or coplanar motion is no special case.
// The search stops at `min(most, share * distance at the start)`, and running out of advances counts
// as having stopped. Distances are from the `rounding` around the shape.
Approach approach(mat3 start, mat3 motion, bool is_edges, float rounding, float reach, float most, float share) {
    Approach found;
    float time = 0, stop = most;
    for (uint advance = 0; advance < MAX_ADVANCES; advance++) {
        mat3 shape = start + motion * time;
        vec2 at = nearest_place(shape, is_edges);
        vec3 between = shape * vec3(1, at);
        float apart = length(between) - rounding;
        if (advance == 0) stop = min(most, share * apart);
        found = Approach(true, true, at, between / max(apart + rounding, 1e-30));
        if (apart <= stop) break;

        vec4 heights = corner_heights(shape, found.normal, is_edges) - rounding;
        vec4 rises = corner_heights(motion, found.normal, is_edges);
        found.is_near = least(heights + min(rises, 0) * (1 - time)) < reach;
        found.has_stopped = found.is_near && time < 1;
        if (!found.has_stopped) break;
        time = min(time + least(max(heights - 0.8 * stop, 0) / max(-rises, 1e-30)), 1);
    }
    return found;
}

#endif
