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
writeonly buffer Chosen { uint chosen[]; };
writeonly buffer Counts { uint counts[]; };

bool may_touch(uvec4 at, bool is_edges) {
    if (is_tangled != 0) {
        uvec2 sides = is_edges ? uvec2(loose[at.y], 0) : uvec2(0, loose[at.y]);
        if ((loose[at.x] | sides.x) != 0 && (sides.y | loose[at.z] | loose[at.w]) != 0) return false;
    }
    mat3 start = SHAPE_OF(places, at, is_edges), motion = SHAPE_OF(paths, at, is_edges);
    float reach = thickness_of(at, is_edges) + 2 * greatest(OF_FOUR(margin, at));
    return approach(start, motion, is_edges, reach, reach / 0.8, 2).is_near;
}

// The features that the triangles own, and whose two parts share no node.
uint distinct_features(Triangle a, Triangle b) {
    uint features = (a.owned_and_rank & corners_apart(a, b)) | (b.owned_and_rank & corners_apart(b, a)) << 3;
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
    uint features = 0;
    for (uint left = are_tied(a, b) ? 0 : distinct_features(a, b); left != 0; left &= left - 1) {
        uint feature = findLSB(left);
        if (may_touch(feature_nodes(a, b, feature), feature >= FIRST_EDGES)) features |= 1 << feature;
    }
    if (is_tangled != 0) features |= crossing_sides(a, b) << FIRST_CROSSING;
    chosen[i] = features;
    counts[i] = bitCount(features);
}
