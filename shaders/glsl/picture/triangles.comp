// One invocation makes a triangle ready to draw, with normals that are smooth except at creases.
#version 450
#include <passflow/each.glsl>
#include "source.glsl"

readonly buffer Corners { uint corners[]; };
// The triangles around each vertex.
readonly buffer Starts { uint starts[]; };
readonly buffer Around { uint around[]; };

// Triangles whose normals have a smaller cosine than this meet in a crease.
layout(constant_id = 0) const float CREASE_COSINE = 0.72;

vec3 normal_of(uint triangle) {
    vec3 a = placed(corners[3 * triangle]);
    vec3 area = cross(placed(corners[3 * triangle + 1]) - a, placed(corners[3 * triangle + 2]) - a);
    return length(area) > 0 ? normalize(area) : vec3(0);
}

vec4 shading_at(uint vertex, vec3 own) {
    vec3 sum = vec3(0);
    for (uint at = starts[vertex]; at < starts[vertex + 1]; at++) {
        vec3 other = normal_of(around[at]);
        if (dot(other, own) > CREASE_COSINE) sum += other;
    }
    return vec4(length(sum) > 0 ? normalize(sum) : vec3(0, 1, 0), value_at(vertex));
}

void each(uint i) {
    uvec3 v = uvec3(corners[3 * i], corners[3 * i + 1], corners[3 * i + 2]);
    vec3 own = normal_of(i);
    primitives[first + i] = Primitive(
        placed(v.x), 0, placed(v.y), colour, placed(v.z), uint(per_unit > 0),
        vec4[](shading_at(v.x, own), shading_at(v.y, own), shading_at(v.z, own)));
}
