// When the two sides of a manifold strike, if they do in this substep.
#include "../stepping/clock.glsl"
#include "relax.glsl"
#include "convex.glsl"
#include "axis.glsl"
#include "glancing.glsl"
#include "lists.glsl"

readonly buffer ClockBlock { Clock clock; };
// The mean over the substep, and what the latest velocity has beyond that.
buffer Motions { Motion motions[]; };
buffer Surpluses { Motion surpluses[]; };

#include "pull.glsl"

const uint ADVANCES = 6;

// A manifold at the moment of its impact.
struct Impact {
    float time;
    vec3 normal;
    // From the other's centre to the body's.
    vec3 between;
    // How much faster they close at that moment than their motions say, which have a whole substep of gravity.
    float excess;
    Point points[4];
};

// Round shapes slide past each other, so their normal is found afresh, by conservative advancement. They are
// `start` apart at time 0, as the latest velocities would have it.
void advance(Body body, Body other, vec3 start, vec3 velocity, float thickness, inout Impact impact) {
    Geometry own = geometries[body.geometry], others = geometries[other.geometry];
    Convex first = convex_of(own, body.rotation, vec3(0));
    for (uint round = 0; round < ADVANCES; round++) {
        impact.between = start + velocity * impact.time;
        Axis axis = best_axis(first, convex_of(others, other.rotation, -impact.between), thickness, 1e30);
        vec3 core = is_sharp(first) ? axis.separation * axis.normal - impact.between : axis.on_first;
        if (is_sharp(first) && others.half_sides != vec3(0)) core = axis.on_second + axis.separation * axis.normal;
        impact.normal = axis.normal, impact.points[0].arm = core - own.rounding * axis.normal;
        float gap = axis.separation - own.rounding - others.rounding, closing = -dot(velocity, axis.normal);
        if (gap < 1e-4 * thickness) return;
        impact.time += gap / max(closing, 1e-30);
        if (impact.time >= clock.step) return;
    }
}

Motion latest_motion(uint body) {
    Motion motion = motions[body];
    add(motion, surpluses[body], 1);
    return motion;
}

// Returns whether there is one.
bool find_impact(Manifold manifold, Motion first, Motion second, float restitution, out Impact impact) {
    Body body = bodies[manifold.body], other = bodies[manifold.other];
    Motion surplus = surpluses[manifold.body], other_surplus = surpluses[manifold.other];
    impact = Impact(clock.step, manifold.normal, body.position - other.position, 0, manifold.points);
    float pull = pull_of(manifold), step = clock.step, held = is_collider(manifold.other) ? 0 : pull * step;
    vec4 gaps, closings;
    for (uint i = 0; i < 4; i++) {
        Point point = manifold.points[i];
        gaps[i] = point.gap - dot(relative_velocity(surplus, other_surplus, point.arm, impact.between), impact.normal) * clock.step;
        closings[i] = held - dot(relative_velocity(first, second, point.arm, impact.between), impact.normal);
        if (closings[i] <= manifold.least_impact || gaps[i] >= closings[i] * step) continue;
        // Where the parabola of its fall meets the plane.
        float speed = closings[i] - pull * step / 2, gap = max(gaps[i], 0);
        impact.time = min(impact.time, 2 * gap / max(speed + sqrt(max(speed * speed + 2 * pull * gap, 0)), 1e-30));
    }
    if (impact.time >= clock.step) return false;

    Geometry own = geometries[body.geometry], others = geometries[other.geometry];
    if (is_glancing(manifold, own, others)) {
        vec3 start = impact.between - (surplus.linear - other_surplus.linear) * clock.step;
        advance(body, other, start, first.linear - second.linear, manifold.thickness, impact);
        gaps = vec4(0), closings = vec4(held - dot(relative_velocity(first, second, impact.points[0].arm, impact.between), impact.normal));
    }
    float gained = pull * (impact.time - step / 2);
    impact.excess = held + gained;
    for (uint i = 0; i < 4; i++) {
        bool has_arrived = gaps[i] - (closings[i] - pull * (step - impact.time) / 2) * impact.time < 2e-3 * manifold.thickness;
        impact.points[i].impulse = vec3(0);
        impact.points[i].target = has_arrived ? restitution * max(closings[i] + gained, 0) + impact.excess : -1e30;
    }
    return impact.time < clock.step && max(max(closings.x, closings.y), max(closings.z, closings.w)) > manifold.least_impact;
}
