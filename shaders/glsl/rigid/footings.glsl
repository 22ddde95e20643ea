// The points on which one body stands. Include `relax.glsl`, `supports.glsl` and `sweep.glsl`, and declare `motions`, first.
#include "../ops/unroll.glsl"

// A point with a support, seen from the body that stands there.
struct Footing {
    Point point;
    vec3 normal;
    // 1 if the body is the manifold's first, or else -1.
    float sense;
    vec3 support_velocity;
    uint manifold;
    vec2 friction;
    uint index;
};

// It has passed so many footings, and after the cached ones goes on at a point of one of the body's entries.
struct Walk { uint passed; uint body; uint at; uint end; uint index; };

// A solve walks the footings dozens of times, and fetching one takes several loads in turn. So each busy lane
// keeps its first ones in an equal part of this.
#ifdef PASSFLOW_WIDE
shared Footing cache[400];
#else
shared Footing cache[200];
#endif
#define CACHED(i) cache[(i) * busy_lanes + gl_LocalInvocationID.x]

uint cached_count, support_count;
Walk first_walk;

Footing footing_at(uint body, uint at, uint index) {
    uint first = manifolds[at].body, support = first + manifolds[at].other - body;
    float sense = first == body ? 1 : -1;
    Point point = manifolds[at].points[index];
    vec3 between = bodies[body].position - bodies[support].position;
    if (sense < 0) point.arm -= between, point.impulse = -point.impulse;
    vec3 velocity = velocity_at(motions[support], point.arm + between);
    return Footing(point, sense * manifolds[at].normal, sense, velocity, at, friction_of(at), index);
}

// Comes before any walk.
void find_footings(uint body) {
    uint end = starts[body + 1];
    first_walk = Walk(0, body, end, end, 0), cached_count = support_count = 0;
    for (uint at = starts[body]; at < end; at++) {
        if (!is_held_by(body, entries[at])) continue;
        uint manifold = entries[at].manifold, count = manifolds[manifold].count;
        support_count++;
        if ((cached_count + count) * busy_lanes > cache.length()) first_walk.at = min(first_walk.at, at);
        if (first_walk.at < end) continue;
        UNROLLED(i, 0, count, 1, CACHED(cached_count + i) = footing_at(body, manifold, i))
        cached_count += count;
    }
}

bool next_footing(inout Walk walk, out Footing footing) {
    if (walk.passed < cached_count) {
        footing = CACHED(walk.passed++);
        return true;
    }
    while (walk.index == 0 && walk.at < walk.end && !is_held_by(walk.body, entries[walk.at])) walk.at++;
    if (walk.at == walk.end) return false;
    footing = footing_at(walk.body, entries[walk.at].manifold, walk.index), walk.passed++;
    if (++walk.index == manifolds[footing.manifold].count) walk.at++, walk.index = 0;
    return true;
}

// For the `footing` that the `walk` has just passed.
void set_impulse(Walk walk, Footing footing, vec3 impulse) {
    if (walk.passed <= cached_count) CACHED(walk.passed - 1).point.impulse = impulse;
    manifolds[footing.manifold].points[footing.index].impulse = footing.sense * impulse;
}
