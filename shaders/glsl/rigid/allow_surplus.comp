// One invocation lets a manifold's points close by as much as impacts will then part them. To stop the mean
// velocity there would add energy to the last one. The correction undoes any overlap.
#version 450
#include <passflow/each.glsl>
#include "body.glsl"
#include "manifold.glsl"

readonly buffer Bodies { Body bodies[]; };
// As in `bounce.comp`.
readonly buffer Surpluses { Motion surpluses[]; };
buffer Manifolds { Manifold manifolds[]; };

void each(uint index) {
    Manifold manifold = manifolds[index];
    vec3 between = bodies[manifold.body].position - bodies[manifold.other].position;
    for (uint i = 0; i < manifold.count; i++) {
        Point point = manifold.points[i];
        vec3 surplus = relative_velocity(surpluses[manifold.body], surpluses[manifold.other], point.arm, between);
        float parting = dot(surplus, manifold.normal);
        if (parting > 0) manifolds[index].points[i].target = min(point.target, max(point.target, 0) - parting);
    }
}
