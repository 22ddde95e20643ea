// One workgroup sums, over a block of triangles, the elastic energy, the area, and the mean
// stretch of the sides weighted by the rest area.
#version 450
#include "../ops/reduce.glsl"
#include "bend.glsl"
#include "fabric.glsl"

readonly buffer Positions { vec4 positions[]; };
readonly buffer Roundings { vec4 roundings[]; };

vec4 term(uint index) {
    Triangle triangle = triangles[index];
    Bend bend = bends[index];
    mat2x3 sides = SIDES(triangle, positions) + SIDES(triangle, roundings), f = deformation_of(triangle, sides);
    float energy = triangle.area * dot(respond(modes_of(triangle), strain_of(f)).energy, vec3(1))
                 + bending_energy(bend, angles_of(bend, sides, TIPS(triangle, bend, positions) + TIPS(triangle, bend, roundings)));
    float stretch = 0;
    for (uint side = 0; side < 3; side++) {
        vec2 across = normalize(shape_gradients(triangle)[side]);
        stretch += abs(length(f * vec2(across.y, -across.x)) - 1) / 3;
    }
    return vec4(energy, length(cross(sides[0], sides[1])) / 2, stretch * triangle.area, triangle.area);
}
