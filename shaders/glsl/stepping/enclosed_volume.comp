// One workgroup sums, over a block of a closed surface's triangles, the volumes of their cones.
#version 450
#include "../ops/reduce.glsl"

readonly buffer Corners { uint corners[]; };
readonly buffer Positions { vec4 positions[]; };

float term(uint triangle) {
    mat3 cone;
    for (uint i = 0; i < 3; i++) cone[i] = (positions[corners[3 * triangle + i]] - positions[0]).xyz;
    return dot(cone[0], cross(cone[1] - cone[0], cone[2] - cone[0])) / 6;
}
