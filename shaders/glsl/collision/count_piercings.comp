// One invocation counts the colliders that reach through a triangle, at the end of the frame.
#version 450
#include <passflow/each.glsl>
#include "../contact/colliders.glsl"
#include "../contact/material.glsl"

readonly buffer ColliderMaterials { ContactMaterial collider_materials[]; };
readonly buffer Triangles { uint triangles[][3]; };
readonly buffer Positions { vec4 positions[]; };
buffer Counts { uint counts[]; };
// A solid's vertices lie on colliders, so these may reach this far in between them, in m.
layout(push_constant) uniform Constants { uint body; uint layer; float allowance; };

const uint HALVINGS = 14;
// A depth under this share of the triangle's size is rounding.
const float GRAZING = 1e-3;

// The least distance over the triangle `a`, `b`, `c`. A distance to a convex shape is convex, so it is
// found by bisection along the triangle's rows, and across them.
float least_distance(Collider shape, vec3 a, vec3 b, vec3 c) {
    float least = 1e30, row = 0.5;
    for (uint outer = 0; outer < HALVINGS; outer++) {
        vec3 from = mix(a, b, row), to = mix(c, b, row);
        float share = 0.5;
        vec4 field;
        for (uint inner = 0; inner < HALVINGS; inner++) {
            field = distance_to(shape, mix(from, to, share));
            least = min(least, field.w);
            share -= sign(dot(field.xyz, c - a)) / (4 << inner);
        }
        row -= sign(dot(field.xyz, b - mix(a, c, share))) / (4 << outer);
    }
    return least;
}

#ifdef MESHES
#include "../contact/mesh.glsl"

bool passes(vec3 from, vec3 to, Face face) {
    vec2 heights = face.normal * mat2x3(from - face.a, to - face.a);
    return heights.x * heights.y < 0 && is_over(face, mix(from, to, heights.x / (heights.x - heights.y)), 0);
}

bool has_side_through(Face own, Face other) {
    return passes(own.a, own.b, other) || passes(own.b, own.c, other) || passes(own.c, own.a, other);
}

bool crosses(Collider mesh, vec3 a, vec3 b, vec3 c) {
    Face own = Face(a, b, c, cross(b - a, c - a) / max(length(cross(b - a, c - a)), 1e-30));
    vec3 low = min(min(a, b), c), high = max(max(a, b), c);
    for (uint at = mesh.root, end = nodes[at].after; at < end;) {
        Node node = nodes[at];
        bool is_near = all(lessThanEqual(max(low, node.low), min(high, node.high)));
        at = is_near ? at + 1 : node.after;
        if (!is_near || node.face == NO_FACE) continue;
        if (has_side_through(own, face_of(node)) || has_side_through(face_of(node), own)) return true;
    }
    return false;
}
#endif

bool is_pierced(Collider collider, vec3 a, vec3 b, vec3 c) {
    float size = max(distance(a, b), distance(a, c));
#ifdef MESHES
    if (collider.kind >= OPEN_MESH) {
        // A mesh has no depth to measure, so the triangle also draws back from its rim and into the body.
        vec3 normal = cross(b - a, c - a), inner = (a + b + c) / 3 - normal * (size / max(length(normal), 1e-30));
        float share = min(allowance / max(size, 1e-30), 0.5);
        return crosses(collider, a, b, c) && crosses(collider, mix(a, inner, share), mix(b, inner, share), mix(c, inner, share));
    }
#endif
    // Nothing gets deeper into a thin rod than its radius.
    float radius = -distance_to(collider, vec3(0)).w, allowed = radius > 0 ? min(allowance, radius / 2) : allowance;
    return distance_to(collider, a).w < size && least_distance(collider, a, b, c) < -max(GRAZING * size, allowed);
}

void each(uint i) {
    for (uint index = 0; index < colliders.length(); index++) {
        if (passes_through(ContactMaterial(0, 0, layer), collider_materials[index])) continue;
        Pose pose = pose_at(travels[index], clock.end);
        vec3 a = to_local(pose, positions[triangles[i][0]].xyz), b = to_local(pose, positions[triangles[i][1]].xyz);
        if (is_pierced(colliders[index], a, b, to_local(pose, positions[triangles[i][2]].xyz))) atomicAdd(counts[body], 1);
    }
}
