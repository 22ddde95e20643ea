// One invocation finds a triangle's share in the bending moments along its three sides.
#version 450
#include <passflow/each.glsl>
#include "bend.glsl"

readonly buffer Positions { vec4 positions[]; };
readonly buffer Displacement { vec4 displacement[]; };
writeonly buffer Moments { float moments[]; };

void each(uint index) {
    Triangle triangle = triangles[index];
    Bend bend = bends[index];
    mat2x3 sides = SIDES(triangle, positions) + SIDES(triangle, displacement);
    mat3 tips = TIPS(triangle, bend, positions) + TIPS(triangle, bend, displacement);
    vec3 own = moments_of(bend, angles_of(bend, sides, tips));
    for (uint side = 0; side < 3; side++) moments[3 * index + side] = own[side];
}
