// One invocation marks the sides by which two triangles cross, and joins the corners of each.
#version 450
#include <passflow/each.glsl>
#include "crossing.glsl"
#include "../ops/sets.glsl"

readonly buffer Candidates { uvec2 candidates[]; };
buffer CutSides { uint cut_sides[]; };
buffer Crossed { uint crossed[]; };

void each(uint i) {
    uvec2 both = candidates[i];
    Triangle a = triangles[both.x], b = triangles[both.y];
    uint sides = crossing_sides(a, b);
    if (sides == 0) return;
    atomicOr(cut_sides[both.x], sides & 7);
    atomicOr(cut_sides[both.y], sides >> 3);
    for (int corner = 0; corner < 3; corner++) {
        atomicOr(crossed[a.corners[corner]], 1);
        atomicOr(crossed[b.corners[corner]], 1);
        join(a.corners.x, a.corners[corner]);
        join(b.corners.x, b.corners[corner]);
    }
}
