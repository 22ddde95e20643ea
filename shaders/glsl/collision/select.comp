// One invocation chooses the features by which two triangles may touch, or cross.
#version 450
#include <passflow/each.glsl>
#include "crossing.glsl"
#include "thickness.glsl"

readonly buffer Candidates { uvec2 candidates[]; };
readonly buffer Paths { vec4 paths[]; };
readonly buffer IsTangled { uint is_tangled; };
// Whether each node is near a crossing. Such nodes must be free to pass each other.
readonly buffer Loose { uint loose[]; };
// Whether each is inside a collider, whose edges must then let it out.
readonly buffer Buried { uint buried[]; };
writeonly buffer Chosen { uint chosen[]; };
writeonly buffer Counts { uint counts[]; };

// Each takes part in many features, so it is loaded once.
struct Corner {
    Node node;
    vec3 place;
    vec3 path;
    bool is_loose;
};

Corner corner_at(uint node) {
    return Corner(nodes[node], places[node].xyz, paths[node].xyz, is_tangled != 0 && loose[node] != 0);
}

Corner[3] corners_of(Triangle triangle) {
    return Corner[](corner_at(triangle.corners.x), corner_at(triangle.corners.y), corner_at(triangle.corners.z));
}

// A variable index would move the array out of the registers.
Corner pick(Corner corners[3], uint index) {
    return index == 0 ? corners[0] : index == 1 ? corners[1] : corners[2];
}

// Its nodes are those of `feature_nodes`.
bool may_touch(Corner first[3], Corner second[3], uint feature) {
    bool is_edges = feature >= FIRST_EDGES, is_swapped = feature / 3 == 1;
    uint i = is_edges ? (feature - FIRST_EDGES) / 3 : feature % 3, j = is_edges ? feature % 3 : 1;
    Corner own[3] = is_swapped ? second : first, other[3] = is_swapped ? first : second;
    Corner a = pick(own, i), b = is_edges ? pick(own, (i + 1) % 3) : other[0];
    Corner c = pick(other, j), d = pick(other, (j + 1) % 3);
    if ((a.is_loose || is_edges && b.is_loose) && (!is_edges && b.is_loose || c.is_loose || d.is_loose)) return false;

    mat3 start = shape_of(a.place, b.place, c.place, d.place, is_edges);
    mat3 motion = shape_of(a.path, b.path, c.path, d.path, is_edges);
    float margin = greatest(vec4(a.node.margin, b.node.margin, c.node.margin, d.node.margin));
    float thickness = thickness_of(a.node, b.node, c.node, d.node, is_edges), reach = thickness + 2 * margin;
    if (thickness == 0 && a.node.body == d.node.body) return false;
    return approach(start, motion, is_edges, a.node.rounding + d.node.rounding, reach, reach / 0.8, 2).is_near;
}

// The features that the triangles own, and whose two parts share no node.
uint distinct_features(Triangle a, Triangle b) {
    uint features = (has_face(b) ? a.owned_and_rank & corners_apart(a, b) : 0) | (b.owned_and_rank & corners_apart(b, a)) << 3;
    for (uint side = 0; side < 3; side++) {
        uvec2 ends = side_of(a, side);
        uint apart = corners_apart(b, Triangle(ends.xyy, 0));
        uint others = owned_sides(b) & apart & (apart >> 1 | apart << 2);
        features |= (owned_sides(a) >> side & 1) * others << FIRST_EDGES + 3 * side;
    }
    return features;
}

void each(uint i) {
    Triangle a = triangles[candidates[i].x], b = triangles[candidates[i].y];
    Corner first[3] = corners_of(a), second[3] = corners_of(b);
    uint features = 0;
    // Colliders come last.
    bool is_void = are_exempt(a, b) || !has_face(b)
        && (first[0].node.wireframe != second[0].node.wireframe || (buried[a.corners.x] | buried[a.corners.y] | buried[a.corners.z]) != 0);
    for (uint left = is_void ? 0 : distinct_features(a, b); left != 0; left &= left - 1) {
        if (may_touch(first, second, findLSB(left))) features |= 1 << findLSB(left);
    }
    if (is_tangled != 0) features |= crossing_sides(a, b) << FIRST_CROSSING;
    chosen[i] = features;
    counts[i] = bitCount(features);
}
