// One invocation takes a manifold through an iteration of Jacobi on positions, with mass splitting.
#version 450
#include <passflow/each.glsl>
#include "../stepping/clock.glsl"
#include "manifold.glsl"
#include "shift.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Bodies { Body bodies[]; };
// Those of the projection that are over.
readonly buffer Rounds { uint rounds; };
buffer Manifolds { Manifold manifolds[]; };
readonly buffer Shifts { Shift shifts[]; };
buffer Next { Shift next[]; };

// A body counts as this many times lighter for lying on the other, and as much heavier for lying under it. With much
// more, each tilted brick levers the next one further, and a blow lifts a whole tower.
const float STACKING = 2.0;

// What the first round leaves is wedged by heavier bodies, or is in a stack. So masses then count alike, but for the
// lower body's, as in the mass scaling of Macklin et al. (2014). `rise` is that of the normal towards this one.
Mobility yielding_of(Body body, float rise) {
    // Only its own solver may move a link.
    Mobility own = body.link == 0 ? mobility_of(body) : Mobility(0, mat3(0));
    if (rounds == 0 || own.inverse_mass == 0) return own;
    float lightness = pow(STACKING, rise);
    return Mobility(lightness, own.inverse_inertia * (lightness / own.inverse_mass));
}

void give(uint index, Motion motion) {
    if (bodies[index].inverse_mass == 0 || bodies[index].link != 0) return;
    ivec3 linear = to_fixed(motion.linear, linear_range(bodies[index])), angular = to_fixed(motion.angular, SHIFT_RANGE);
    for (uint axis = 0; axis < 3; axis++) {
        atomicAdd(next[index].linear[axis], linear[axis]), atomicAdd(next[index].angular[axis], angular[axis]);
    }
    atomicAdd(next[index].pushers, 1);
}

void each(uint index) {
    uvec2 sides = uvec2(manifolds[index].body, manifolds[index].other);
    if (shifts[sides.x].pushers + shifts[sides.y].pushers == 0) return;
    Body body = bodies[sides.x], other = bodies[sides.y];
    vec3 normal = manifolds[index].normal, between = body.position - other.position;
    float rise = -dot(normal, clock.gravity) / max(length(clock.gravity), 1e-30);
    Mobility own = yielding_of(body, rise), others = yielding_of(other, -rise);
    if (own.inverse_mass + others.inverse_mass == 0) return;
    Motion first = motion_of(shifts[sides.x], body), first_part = STILL, second_part = STILL;
    Motion second = other.inverse_mass > 0 ? motion_of(shifts[sides.y], other) : STILL;
    vec2 split = max(vec2(shifts[sides.x].pushers, shifts[sides.y].pushers), 1);
    for (uint i = 0; i < manifolds[index].count; i++) {
        Point point = manifolds[index].points[i];
        Motion unit = response_to(own, impulse_at(normal, point.arm));
        Motion other_unit = response_to(others, impulse_at(-normal, point.arm + between));
        float softness = dot(split.x * velocity_at(unit, point.arm) - split.y * velocity_at(other_unit, point.arm + between), normal);
        float before = dot(point.impulse, normal), parting = dot(relative_velocity(first, second, point.arm, between), normal);
        float push = max(before + (point.target - parting) / softness, 0);
        add(first, unit, split.x * (push - before)), add(second, other_unit, split.y * (push - before));
        add(first_part, unit, push), add(second_part, other_unit, push);
        manifolds[index].points[i].impulse = push * normal;
    }
    if (first_part != STILL) give(sides.x, first_part), give(sides.y, second_part);
}
