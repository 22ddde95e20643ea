// One invocation lets an articulation that has contacts go on only if its island is unsettled.
#version 450
#include <passflow/each.glsl>
#include "joint.glsl"
#include "progress.glsl"

readonly buffer Roots { uint roots[]; };
readonly buffer AreUnsettled { uint are_unsettled[]; };
buffer Progresses { Progress progresses[]; };

void each(uint index) {
    uint root = roots[joints[articulations[index].links.x].body];
    if (progresses[index].activity == TOUCHED && are_unsettled[root] == 0) progresses[index].activity = PAUSED;
}
