// One invocation sets how far a manifold's points must part, and tells whether the substep has sunk them too deep.
#version 450
#include <passflow/each.glsl>
#include "earlier.glsl"
#include "shift.glsl"

readonly buffer Count { uint count; };
buffer Manifolds { Manifold manifolds[]; };
buffer Shifts { Shift shifts[]; };
buffer IsDeep { uint is_deep; };

// In thicknesses: the overlap that a substep may leave, and how much less a deeper one is left with.
const float DEEPEST = 0.019, SPARE = 0.007;

void each(uint index) {
    if (index >= count) return;
    Manifold now = manifolds[index];
    uint old = find_earlier(now.body, now.key, now.parts);
    float before = 0, depth = 0;
    for (uint i = 0; old != NONE && i < earlier[old].count; i++) before = max(before, -earlier[old].points[i].gap);
    for (uint i = 0; i < now.count; i++) depth = max(depth, -now.points[i].gap);
    // What was there before is undone gently by the correction, and what colliders squeeze cannot be undone.
    bool is_squeezed = old != NONE && earlier[old].preload > 0;
    bool is_too_deep = depth > max(DEEPEST * now.thickness, before) + 2 * now.slop && !is_squeezed;
    float kept = is_too_deep ? max(DEEPEST * now.thickness, before) - SPARE * now.thickness : max(depth, (DEEPEST - SPARE) * now.thickness);
    for (uint i = 0; i < now.count; i++) manifolds[index].points[i].target = -now.points[i].gap - kept;
    if (!is_too_deep) return;
    atomicOr(is_deep, 1);
    atomicAdd(shifts[now.body].pushers, 1), atomicAdd(shifts[now.other].pushers, 1);
}
