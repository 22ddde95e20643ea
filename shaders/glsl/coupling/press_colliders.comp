// One invocation lets the colliders, and then the walls of its box, push a continuum's particle.
#version 450
#include <passflow/colliders.glsl>
#include <passflow/each.glsl>
#include "penalty.glsl"

uniform Walls { vec3 low; float friction; vec3 high; } walls;
writeonly buffer Changes { vec4 changes[]; };

void each(uint particle) {
    vec3 point = positions[particle].xyz;
    recall(particle);
    for (uint index = 0; index < collider_count(); index++) {
        ColliderSample it = sample_collider(index, point, REACH * radius, clock.start);
        if (it.distance < REACH * radius) meet(index, it.distance, it.normal, it.velocity, it.friction);
    }
    vec3 gaps = min(point - walls.low, walls.high - point), inward = sign(walls.low + walls.high - 2 * point);
    for (int axis = 0; axis < 3; axis++) {
        // A collider that lies on a wall must be the deeper of the two, whatever rounding does.
        if (gaps[axis] < radius) meet(collider_count() + axis, gaps[axis] + 1e-3 * radius, inward * mat3(1)[axis], vec3(0), walls.friction);
    }
    vec3 change = respond();
    changes[particle] = vec4(change, 0);
    conclude(particle, change);
}
