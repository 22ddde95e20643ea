// One invocation keeps a manifold for the next substep, and turns it into the problem of correcting
// positions: no friction, and targets that undo the overlap which the new velocities would leave.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"
#include "body.glsl"
#include "manifold.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Bodies { Body bodies[]; };
readonly buffer Motions { Motion motions[]; };
buffer Manifolds { Manifold manifolds[]; };
writeonly buffer Kept { Manifold kept[]; };
buffer HasOverlap { uint has_overlap; };

// The share of an overlap that a substep undoes.
const float UNDONE = 0.8;

void each(uint index) {
    Manifold manifold = manifolds[index];
    manifold.preload = 0;
    kept[index] = manifold;
    kept[index].count = manifold.count + manifold.hidden;
    vec3 between = bodies[manifold.body].position - bodies[manifold.other].position;
    bool overlaps = false;
    for (uint i = 0; i < 4; i++) {
        Point point = manifold.points[i];
        vec3 velocity = velocity_at(motions[manifold.body], point.arm)
                      - velocity_at(motions[manifold.other], point.arm + between);
        float closing = -dot(velocity, manifold.normal), gap = point.gap - closing * clock.step;
        float fastest = gentle_speed(manifold.thickness, clock.gravity, clock.step) + max(closing, 0);
        bool is_deep = gap < -2 * manifold.slop;
        manifolds[index].points[i].impulse = vec3(0);
        float allowed = -max(gap, 0) / clock.step;
        manifolds[index].points[i].target = is_deep ? min(-UNDONE * gap / clock.step, fastest) : allowed;
        overlaps = overlaps || is_deep && i < manifold.count;
    }
    manifolds[index].friction = manifolds[index].rolling = 0, manifolds[index].torque = vec3(0);
    if (overlaps) atomicOr(has_overlap, 1);
}
