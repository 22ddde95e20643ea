// One invocation joins the ends of a triangle's uncut sides, and frees it if it is by a crossing.
#version 450
#include <passflow/each.glsl>
#include "../ops/sets.glsl"
#include "triangle.glsl"

readonly buffer CutSides { uint cut_sides[]; };
readonly buffer Crossed { uint crossed[]; };
buffer Loose { uint loose[]; };

void each(uint index) {
    Triangle triangle = triangles[index];
    uvec3 at = triangle.corners;
    bool is_loose = (crossed[at.x] | crossed[at.y] | crossed[at.z]) != 0;
    for (uint side = 0; side < 3; side++) {
        if (is_loose) atomicOr(loose[at[side]], 1);
        if (((owned_sides(triangle) & ~cut_sides[index]) >> side & 1) != 0) join(at[side], at.yzx[side]);
    }
}
