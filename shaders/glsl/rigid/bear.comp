// One invocation makes a body of a layer feel what stands on it: the impulses that it has given and
// not taken, and the inertia. Then it settles with that load on the layers below.
#version 450
#define DOWNWARD
#include "../stepping/clock.glsl"
#include "settle.glsl"
#include "gather.glsl"

readonly buffer ClockBlock { Clock clock; };
readonly buffer Unhindered { Motion unhindered[]; };
readonly buffer Velocities { vec4 velocities[]; };
readonly buffer Spins { vec4 spins[]; };
STAGED buffer Loads { Load loads[]; };

// Where the upward part of a manifold's impulses on `body` acts, times that, and that in w.
vec4 lift_on(uint body, uint index) {
    uint first = manifolds[index].body;
    vec3 between = bodies[first].position - bodies[body].position;
    vec3 up = normalize(first == body ? -clock.gravity : clock.gravity);
    vec4 sum = vec4(0);
    UNROLLED(i, 0, manifolds[index].count, 1, {
        Point point = manifolds[index].points[i];
        sum += mask * max(dot(point.impulse, up), 0) * vec4(point.arm + between, 1);
    })
    return sum;
}

Motion last_motion(uint body) {
    return Motion(velocities[body].xyz, spins[body].xyz);
}

// Whether it lay flat and still on one body through the last substep, and has not been knocked since.
bool is_seated(uint body) {
    float fall = length(clock.gravity) * clock.step;
    Walk walk = first_walk;
    Footing footing;
    if (support_count != 1 || !next_footing(walk, footing) || manifolds[footing.manifold].count < 3) return false;
    uint support = manifolds[footing.manifold].body + manifolds[footing.manifold].other - body;
    if (is_collider(support)) return false;
    Motion own = last_motion(body), supports = last_motion(support), motion = motions[body];
    vec3 between = bodies[body].position - bodies[support].position;
    for (walk = first_walk; next_footing(walk, footing);) {
        float slip = length(relative_velocity(own, supports, footing.point.arm, between));
        bool is_knocked = length(lack_of(footing, motion)) > fall;
        if (slip > 0.01 * fall || abs(footing.point.target) > 0.1 * fall || is_knocked) return false;
    }
    return true;
}

// A load on several supports is cut into columns, one over each.
//
// A seated load is not solved on the way down: it counts as welded on, and the body is `owed` its momentum.
// So a leaning column hinges at the lowest joint that cannot hold, and not at each of them.
Load with_riders(uint body, Load load, inout Motion owed) {
    for (uint at = starts[body], end = starts[body + 1]; at < end; at++) {
        Entry entry = entries[at];
        if (is_collider(entry.partner) || !is_held_by(entry.partner, Entry(body, entry.manifold))) continue;
        Load rider = loads[entry.partner];
        vec4 lift = lift_on(entry.partner, entry.manifold);
        if (lift.w == 0) continue;
        vec3 between = bodies[entry.partner].position - bodies[body].position;
        vec3 centre = between + rider.centre + lift.xyz / lift.w - rider.foot;
        float share = lift.w / rider.lift;
        join(load, rider, share, centre);
        if (rider.is_seated == 0) continue;
        Motion own = motions[body], riding = motions[entry.partner];
        vec3 relative = velocity_at(riding, centre - between) - velocity_at(own, centre);
        Motion momentum = impulse_at(rider.mass * relative, centre);
        momentum.angular += inertia_of(rider) * (riding.angular - own.angular);
        add(owed, momentum, share);
    }
    return load;
}

void visit(uint body, uint) {
    if (loads[body].mass == 0) return;
    find_footings(body);
    Motion motion = motions[body], free = unhindered[body], owed = total_impulse_on(body);
    Load alone = loads[body], load = with_riders(body, alone, owed);
    load.is_seated = uint(is_seated(body));
    add(free, motion, -1);
    add(owed, Motion(alone.mass * free.linear, inertia_of(alone) * free.angular), 1);
    add(motion, response_to(mobility_of(load), owed), 1);
    motions[body] = settled(body, load, motion, load.is_seated != 0 ? 0 : iterations);

    vec4 lift = vec4(0);
    for (uint at = starts[body], end = starts[body + 1]; at < end; at++) {
        if (is_held_by(body, entries[at])) lift += lift_on(body, entries[at].manifold);
    }
    load.lift = lift.w, load.foot = lift.w > 0 ? lift.xyz / lift.w : vec3(0);
    loads[body] = load;
}
