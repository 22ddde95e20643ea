// One invocation makes a body of a layer feel what stands on it: the impulses that it has given and
// not taken, and the inertia. Then it settles with that load on the layers below.
#version 450
#define DOWNWARD
#include "../stepping/clock.glsl"
#include "settle.glsl"
#include "gather.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Unhindered { Motion unhindered[]; };
buffer Loads { Load loads[]; };

// Where the upward part of a manifold's impulses on `body` acts, times that, and that in w.
vec4 lift_on(uint body, uint index) {
    uint first = manifolds[index].body;
    vec3 between = bodies[first].position - bodies[body].position, up = normalize(first == body ? -clock.gravity : clock.gravity);
    vec4 sum = vec4(0);
    for (uint i = 0, count = manifolds[index].count; i < count; i++) {
        Point point = manifolds[index].points[i];
        sum += max(dot(point.impulse, up), 0) * vec4(point.arm + between, 1);
    }
    return sum;
}

// A load on several supports is cut into columns, one over each.
Load with_riders(uint body, Load load) {
    for (uint at = starts[body], end = starts[body + 1]; at < end; at++) {
        Entry entry = entries[at];
        if (is_collider(entry.partner) || !is_held_by(entry.partner, Entry(body, entry.manifold))) continue;
        Load rider = loads[entry.partner];
        vec4 lift = lift_on(entry.partner, entry.manifold);
        if (lift.w == 0) continue;
        vec3 between = bodies[entry.partner].position - bodies[body].position;
        join(load, rider, lift.w / rider.lift, between + rider.centre + lift.xyz / lift.w - rider.foot);
    }
    return load;
}

void visit(uint body, uint) {
    Load alone = loads[body], load = with_riders(body, alone);
    Motion motion = motions[body], free = unhindered[body], owed = total_impulse_on(body);
    add(owed, Motion(alone.mass * (free.linear - motion.linear), inertia_of(alone) * (free.angular - motion.angular)), 1);
    add(motion, response_to(mobility_of(load), owed), 1);
    motions[body] = settled(body, load, motion);

    vec4 lift = vec4(0);
    for (uint at = starts[body], end = starts[body + 1]; at < end; at++) {
        if (is_held_by(body, entries[at])) lift += lift_on(body, entries[at].manifold);
    }
    load.lift = lift.w, load.foot = lift.w > 0 ? lift.xyz / lift.w : vec3(0);
    loads[body] = load;
}
