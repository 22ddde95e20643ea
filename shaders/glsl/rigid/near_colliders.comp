// One invocation adds to the candidates each collider, and each triangle of one, that a leaf's part can reach.
#version 450
#include <passflow/each.glsl>
#include "../contact/colliders.glsl"
#ifdef MESHES
#include "../contact/mesh.glsl"
#endif
#include "body.glsl"

readonly buffer Bodies { Body bodies[]; };
readonly buffer Motions { Motion motions[]; };
buffer Count { uint count; };
writeonly buffer Candidates { uvec2 candidates[]; };

#include "parts.glsl"

// Colliders are numbered after the leaves, and their triangles after them.
void add_candidate(uint leaf, uint fixed_index) {
    uint at = atomicAdd(count, 1);
    if (at < candidates.length()) candidates[at] = uvec2(leaf, order.length() + fixed_index);
}

void each(uint leaf) {
    Part part = part_at(leaf, clock.step);
    Geometry geometry = part.geometry;
    vec3 position = bodies[part.body].position + part.arm, spin = motions[part.body].angular;
    float padding = geometry.rounding + MARGIN * geometry.thickness;
    for (uint index = 0; index < colliders.length(); index++) {
        uint other = bodies.length() - colliders.length() + index;
        Pose pose = pose_at(travels[index], clock.start);
        vec3 centre = to_local(pose, position);
        vec3 carried = velocity_at(motions[other], position - pose.position);
        float travel = length(part.path) + length(part.deflection) + length(carried) * clock.step;
        float reach = length(geometry.half_sides) + padding + travel;
        Collider collider = colliders[index];
        if (collider.kind < OPEN_MESH) {
            if (distance_to(collider, centre).w < reach) add_candidate(leaf, index);
            continue;
        }
#ifdef MESHES
        // From the collider's axes to the body's, in which the body's own box is a tighter bound.
        mat3 turn = transpose(quaternion_to_matrix(part.rotation)) * quaternion_to_matrix(pose.rotation);
        mat3 spread = mat3(abs(turn[0]), abs(turn[1]), abs(turn[2]));
        float swing = swing_of(geometry, spin - motions[other].angular, clock.step);
        vec3 extent = geometry.half_sides + padding + travel + swing;
        for (uint at = collider.root, end = nodes[at].after; at < end;) {
            Node node = nodes[at];
            vec3 beyond = abs(turn * ((node.low + node.high) / 2 - centre)) - spread * (node.high - node.low) / 2;
            bool is_near = distance_to_box(node, centre) < reach && all(lessThan(beyond, extent));
            at = is_near ? at + 1 : node.after;
            if (is_near && node.face != NO_FACE) add_candidate(leaf, colliders.length() + node.face);
        }
#endif
    }
}
