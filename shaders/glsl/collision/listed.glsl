// The features that `list_pairs.comp` has listed, for kernels that make pairs of them.
#include "pair.glsl"
#include "triangle.glsl"

readonly buffer Listed { uvec2 listed[]; };
writeonly buffer Pairs { Pair pairs[]; };

struct Meeting { uvec2 indices; Triangle a; Triangle b; uint feature; uvec2 key; };

Meeting meeting_at(uint i) {
    uvec2 indices = uvec2(listed[i].x, listed[i].y >> 5);
    Triangle a = triangles[indices.x], b = triangles[indices.y];
    uint feature = listed[i].y & 31;
    return Meeting(indices, a, b, feature, uvec2(rank_of(a), rank_of(b) << 5 | feature));
}
