// One invocation gives the colliders the forces of a rigid body's contacts.
#version 450
#include <passflow/each.glsl>
#include "../rigid/copies.glsl"
#include "../rigid/lists.glsl"
#include "../stepping/travel.glsl"
#include "wrenches.glsl"

readonly buffer Travels { Travel travels[]; };
readonly buffer Step { float step; };
readonly buffer Manifolds { Manifold manifolds[]; };
readonly buffer Positions { vec4 positions[]; };
readonly buffer Velocities { vec4 velocities[]; };

void each(uint body) {
    if (copy_of(body) > 0) return;
    for (uint at = starts[body + 1]; at > starts[body] && is_collider(entries[at - 1].partner); at--) {
        Manifold manifold = manifolds[entries[at - 1].manifold];
        uint collider = manifold.other - (starts.length() - 1);
        vec3 centre = (positions[body] - step * velocities[body]).xyz;
        for (uint i = 0; i < manifold.count; i++) {
            Point point = manifold.points[i];
            LOAD_COLLIDER(collider, centre + point.arm, -(point.impulse + manifold.preload * manifold.normal) / step);
        }
    }
}
