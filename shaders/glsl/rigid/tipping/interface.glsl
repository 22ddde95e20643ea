// The contacts between the bodies of an island from some height up, and everything else.
#include "../lists.glsl"
#include "../body.glsl"
#include "layer.glsl"
#include "stack.glsl"

readonly buffer Roots { uint roots[]; };
readonly buffer Heights { uint heights[]; };
readonly buffer Layers { Layer layers[]; };
readonly buffer Bodies { Body bodies[]; };
readonly buffer Manifolds { Manifold manifolds[]; };
readonly buffer Motions { Motion motions[]; };

// A point of one, seen from the upper side.
struct Prop {
    // From the island's root.
    vec3 arm;
    vec3 normal;
    vec3 impulse;
    float friction;
    // How much faster it parts than it must.
    float slack;
};

bool is_in_interface(Entry entry, uint height) {
    return is_collider(entry.partner) || heights[entry.partner] < height;
}

Prop prop_of(uint body, uint index, uint i) {
    uint first = manifolds[index].body, other = manifolds[index].other;
    Point point = manifolds[index].points[i];
    vec3 normal = manifolds[index].normal, start = bodies[first].position;
    vec3 velocity = relative_velocity(motions[first], motions[other], point.arm, start - bodies[other].position);
    float sense = first == body ? 1 : -1, slack = max(dot(velocity, normal) - point.target, 0);
    return Prop(point.arm + (start - bodies[roots[body]].position), sense * normal, sense * point.impulse, manifolds[index].friction, slack);
}

// The impulse within its cone that most opposes a `change` in its velocity.
vec3 opposing(Prop prop, vec3 change) {
    vec3 slip = change - prop.normal * dot(change, prop.normal);
    return prop.normal - slip * (prop.friction / max(length(slip), 1e-30));
}
