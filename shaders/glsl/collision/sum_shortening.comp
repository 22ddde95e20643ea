// One invocation adds the crossings of two triangles to the headings of the banks that they lie on.
#version 450
#include <passflow/each.glsl>
#include "shortening.glsl"

readonly buffer Candidates { uvec2 candidates[]; };
readonly buffer Banks { uint banks[]; };
buffer Headings { ivec4 headings[]; };

void each(uint i) {
    Triangle a = triangles[candidates[i].x], b = triangles[candidates[i].y];
    for (uint left = crossing_sides(a, b); left != 0; left &= left - 1) {
        uint which = findLSB(left);
        Crossing crossing = crossing_of(a, b, which);
        ivec3 term = to_fixed(shortening(crossing, 3 * candidates[i][which / 3] + which % 3), HEADING_RANGE);
        for (int axis = 0; axis < 3; axis++) {
            atomicAdd(headings[banks[crossing.ends.x]][axis], term[axis]);
            atomicAdd(headings[banks[crossing.face.x]][axis], -term[axis]);
        }
    }
}
