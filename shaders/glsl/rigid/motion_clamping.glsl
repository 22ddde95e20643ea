// Contacts take a turn to be linear, so a thin body that turns far in a substep could swing right through
// what it lands on. It then moves for only a part of the substep. Declare `bodies`, `manifolds` and `motions` first.
#include "convex.glsl"
#include "lists.glsl"

const uint MOST_SAMPLES = 32;

// The share of the `step` after which it would be half its thickness deeper in a manifold's plane.
float safe_share(uint body, Geometry geometry, float step) {
    Motion motion = motions[body];
    float samples = ceil(length(motion.angular) * step * sqrt(length(geometry.half_sides) / geometry.thickness)), safe = 1;
    samples = min(samples, MOST_SAMPLES);
    for (uint at = starts[body], end = starts[body + 1]; at < end && samples > 1; at++) {
        uint index = entries[at].manifold, first = manifolds[index].body, other = first + manifolds[index].other - body;
        if (manifolds[index].thickness < geometry.thickness) continue;
        Point point = manifolds[index].points[0];
        vec3 normal = first == body ? manifolds[index].normal : -manifolds[index].normal;
        vec3 arm = point.arm + (bodies[first].position - bodies[body].position);
        vec3 velocity = motion.linear - velocity_at(motions[other], arm + (bodies[body].position - bodies[other].position));
        float lowest = dot(arm, normal) - max(point.gap, 0) + geometry.rounding - geometry.thickness / 2;
        for (float share = 2 / samples; share < safe + 1e-3; share += 1 / samples) {
            vec4 rotation = turned(bodies[body].rotation, motion.angular * (share * step));
            vec3 centre = quaternion_rotate(rotation, geometry.centre) + velocity * (share * step);
            Convex shape = convex_of(geometry, quaternion_product(rotation, geometry.rotation), centre);
            if (dot(support(shape, -normal), normal) < lowest) safe = share - 1 / samples;
        }
    }
    return safe;
}
