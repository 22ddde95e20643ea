// One invocation makes a triangle ready to draw, with the normals that its points come with.
#version 450
#include <passflow/each.glsl>
#include "source.glsl"

readonly buffer Corners { uint corners[]; };
readonly buffer Normals { vec4 normals[]; };

vec4 shading_at(uint vertex) {
    return vec4(mat3(placement) * normals[vertex].xyz, value_at(vertex));
}

void each(uint i) {
    uvec3 v = uvec3(corners[3 * i], corners[3 * i + 1], corners[3 * i + 2]);
    primitives[first + i] = Primitive(
        placed(v.x), 0, placed(v.y), colour, placed(v.z), uint(per_unit > 0),
        vec4[](shading_at(v.x), shading_at(v.y), shading_at(v.z)));
}
