// One invocation finds the tangent planes of the colliders that come nearest to a vertex's path.
#version 450
#include <passflow/each.glsl>
#include <passflow/distance.glsl>
#include "../stepping/clock.glsl"
#include "../stepping/travel.glsl"
#include "contact.glsl"

struct Collider { vec3 size; uint kind; vec3 padding; float friction; };

readonly buffer ClockBlock { Clock clock; };
readonly buffer Colliders { Collider colliders[]; };
readonly buffer Travels { Travel travels[]; };
readonly buffer Surface { uint surface[]; };
readonly buffer Positions { vec4 positions[]; };
readonly buffer Predicted { vec4 predicted[]; };
writeonly buffer Contacts { Contact contacts[]; };
layout(push_constant) uniform Constants { float friction; float separation_speed; };

const uint PLANE = 0, SPHERE = 1, BOX = 2;

vec4 distance_to(Collider collider, vec3 point) {
    if (collider.kind == PLANE) return plane_distance(point, collider.size);
    if (collider.kind == SPHERE) return sphere_distance(point, collider.size.x);
    if (collider.kind == BOX) return box_distance(point, collider.size);
    return capsule_distance(point, collider.size.x, collider.size.y);
}

// The point of a path at which it first meets the collider, or else comes closest. The plane
// there stops a fast vertex from crossing a thin collider, and lets one that passes by go on.
vec3 closest_approach(Collider collider, vec3 start, vec3 path) {
    float share = 0;
    for (float stride = 0.5; stride > 1e-4; stride /= 2) {
        vec4 ahead = distance_to(collider, start + (share + stride) * path);
        if (ahead.w > 0 && dot(ahead.xyz, path) < 0) share += stride;
    }
    return start + share * path;
}

Contact plane_of(uint index, vec3 position, vec3 displacement) {
    Collider collider = colliders[index];
    Pose before = pose_at(travels[index], clock.start), after = pose_at(travels[index], clock.end);
    vec3 start = to_local(before, position), staying = to_local(after, position);
    vec3 point = closest_approach(collider, start, to_local(after, position + displacement) - start);
    vec4 field = distance_to(collider, point);

    // A vertex that starts inside comes out at a limited speed, or it would be shot out.
    float overlap = max(-distance_to(collider, start).w - separation_speed * clock.step, 0);
    float gap = field.w + dot(field.xyz, staying - point) + overlap;
    vec3 normal = quaternion_rotate(after.rotation, field.xyz);
    vec3 motion = quaternion_rotate(after.rotation, start - staying);
    return Contact(normal, gap, motion, sqrt(friction * collider.friction), vec3(0), 0, 0, 0);
}

void each(uint i) {
    vec3 position = positions[surface[i]].xyz, displacement = predicted[surface[i]].xyz;
    Contact nearest[SLOTS];
    for (uint slot = 0; slot < SLOTS; slot++) {
        nearest[slot] = Contact(vec3(0, 1, 0), 1e30, vec3(0), 0, vec3(0), 0, 0, 0);
    }
    for (uint index = 0; index < colliders.length(); index++) {
        Contact contact = plane_of(index, position, displacement);
        for (uint slot = 0; slot < SLOTS; slot++) {
            Contact held = nearest[slot];
            if (gap_after(contact, displacement) < gap_after(held, displacement)) {
                nearest[slot] = contact;
                contact = held;
            }
        }
    }
    for (uint slot = 0; slot < SLOTS; slot++) contacts[SLOTS * i + slot] = nearest[slot];
}
