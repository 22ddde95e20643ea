// One invocation finds the room that the contacts need, and whether they have it.
#version 450
#include <passflow/each.glsl>

readonly buffer CandidateCount { uint candidate_count; };
readonly buffer Count { uint count; };
writeonly buffer Needed { uint needed; };
writeonly buffer Fits { uint fits; };
layout(push_constant) uniform Constants { uint capacity; uint candidates_each; };

void each(uint) {
    uint most = max(count, (candidate_count + candidates_each - 1) / candidates_each);
    needed = most;
    fits = uint(most <= capacity);
}
