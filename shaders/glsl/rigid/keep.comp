// One invocation keeps a manifold for the next substep, and turns it into the problem of correcting
// positions: no friction, and targets that undo the overlap which the new velocities would leave.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"
#include "body.glsl"
#include "manifold.glsl"
#include "structure.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Bodies { Body bodies[]; };
readonly buffer Motions { Motion motions[]; };
readonly buffer Roots { uint roots[]; };
readonly buffer Structures { Structure structures[]; };
buffer Manifolds { Manifold manifolds[]; };
writeonly buffer Kept { Manifold kept[]; };
buffer HasOverlap { uint has_overlap; };

// The share of an overlap that a substep undoes.
const float UNDONE = 0.8;
// A jammed heap has no room to undo its last overlaps. To try opens other contacts, into which it then sags for ever.
// So its slop is this share of a thickness.
const float HEAP_SLOP = 0.009;
// Joints jam a few bodies likewise.
const float LINK_SLOP = 0.002;
// Supports that differ by less than this would only rock what stands on them.
const float MASONRY_SLOP = 1e-4;

void each(uint index) {
    Manifold manifold = manifolds[index];
    manifold.preload = 0;
    bool has_link = bodies[manifold.body].link != 0 || bodies[manifold.other].link != 0;
    Structure structure = structures[roots[manifold.body]];
    float tolerated = 2 * (is_heap(structure) ? HEAP_SLOP : has_link ? LINK_SLOP : structure.has_cycles * MASONRY_SLOP) * manifold.thickness;
    manifold.slop = max(manifold.slop, tolerated / 2);
    kept[index] = manifold;
    kept[index].count = manifold.count + manifold.hidden;
    vec3 between = bodies[manifold.body].position - bodies[manifold.other].position;
    // In a crash a quick parting does not show, and a slow one lets concave bodies lock.
    float speeds = length(motions[manifold.body].linear) + length(motions[manifold.other].linear);
    bool overlaps = false;
    for (uint i = 0; i < 4; i++) {
        Point point = manifold.points[i];
        vec3 velocity = relative_velocity(motions[manifold.body], motions[manifold.other], point.arm, between);
        float closing = -dot(velocity, manifold.normal), gap = point.gap - closing * clock.step;
        float fastest = gentle_speed(manifold.thickness, clock.gravity, clock.step) + max(closing, 0) + speeds;
        bool is_deep = gap < -2 * manifold.slop;
        manifolds[index].points[i].impulse = vec3(0);
        float allowed = -max(gap, 0) / clock.step;
        manifolds[index].points[i].target = is_deep ? min(-UNDONE * (gap + tolerated) / clock.step, fastest) : allowed;
        overlaps = overlaps || is_deep && i < manifold.count;
    }
    manifolds[index].friction = manifolds[index].rolling = 0, manifolds[index].torque = vec3(0);
    if (overlaps) atomicOr(has_overlap, 1);
}
